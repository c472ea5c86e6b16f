"""Find the files that a SPEC names: in the catalog, in the user's registry, on the Hub, or in a folder or zip."""

from . import catalog, registry
from .access import Access
from .archive import is_zip, unpack
from .hub_dataset import DATASET_PREFIX, fetch_dataset
from .hub_id import HUB_ID, parse_hub_id
from .model_files import ModelFiles
from .model_names import BEST_KNOWN, best_known_model, current_models, match_model, prominence, search, words
from .names import entry_for, known, resolve, why_missing
from .source import Source
