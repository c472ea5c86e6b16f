"""What a worker does with a shard."""

from collections import Counter

from tokenizers_registry import Tokenizer, UserError
from tokenizers_registry.chat import LeftOut
from tokenizers_registry.sources import Source

from ..corpora import BrokenRecord
from ..measuring import Run, tasks
from ..parallel import Shard
from .documents import Place, Record, record_batches
from .sizes import sizes_of
from .tally import Lengths


def count(run: Run, sources: list[Source], shard: Shard) -> tuple[list[Lengths], int]:
    """The shard's lengths under each tokenizer, and how many records it has."""
    tallies, skipped, records = [Lengths() for _ in sources], Counter[str](), 0
    for batch in record_batches(shard, skipped):
        records += len(batch)
        for tally, source in zip(tallies, sources, strict=True):
            tally.add(_lengths(tasks.load(run, source), batch, run.fast))
    for tally in tallies:
        tally.skipped = skipped
    return tallies, records


def _lengths(tokenizer: Tokenizer, batch: list[Record], fast: bool) -> Lengths:
    placed = [
        (Place(file, number, item), document)
        for file, number, documents in batch
        for item, document in enumerate(documents)
        if not isinstance(document, BrokenRecord)
    ]
    found, notices = Lengths(), dict[str, None]()
    for (place, document), size in zip(placed, sizes_of(tokenizer, [each for _, each in placed], fast), strict=True):
        if not isinstance(document, str):
            found.assistant_tokens = found.assistant_tokens or 0
        if isinstance(size, UserError):
            found.refused += 1
            found.refusals.append((str(size), place))
            continue
        found.counts[size.tokens] += 1
        found.longest.append((size.tokens, place))
        if size.has_unknown:
            notices[f"{tokenizer.name} turns some text into unknown tokens, so it looks shorter than it is."] = None
        if size.trained is not None:
            found.assistant_tokens = (found.assistant_tokens or 0) + len(size.trained)
            found.left_out.update({each.what for each in size.notices if isinstance(each, LeftOut)})
            notices |= {f"{tokenizer.name}: {each}": None for each in size.notices if not isinstance(each, LeftOut)}
    is_laid_out = any(isinstance(document, dict) for _, document in placed)
    found.notices = [*filter(None, [tokenizer.source.chat_notice if is_laid_out else ""]), *notices]
    return found
