"""Get a tokenizer by its SPEC, or keep one under a name of your own."""

import os
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from .cache import TokenizerCache
from .errors import UserError, quoted
from .formats import training_files_beside, with_options
from .options import checked
from .sources import Source, catalog, entry_for, registry, resolve
from .sources.live import LiveTokenizer, is_of_transformers, snapshot
from .tokenizer import Tokenizer

Spec = str | os.PathLike[str] | Tokenizer | LiveTokenizer
_PROBE = "Hello, wörld! It's  12345 naïve\n\ttokens: Привет 你好 😀."
_MOST_PROBED = 100

loaded = TokenizerCache(share=1 / 5)
"""The tokenizers that `load` has built in this process."""


def load(spec: Spec, **options: object) -> Tokenizer:
    """Get a tokenizer. Its files are downloaded on first use, and it is built once.

    Args:
        spec: Tried in this order: a name from `tokenloupe list` in any letter case, a model's name such as `gpt-4o`,
            a file, folder or zip, or a Hub id, `org/name[/subfolder][@revision]`, or URL.
            A `Path` is always taken as a path.
            Or a tokenizer object of transformers, `tokenizers` or tiktoken. It is copied as it is now, with its added
            tokens and its chat template, so load it again after changing it.
        **options: What the files do not say themselves.
            `format`: the files' format, where it is not recognised, such as `words` for a plain list.
            A file is then read alone, without the side files in its folder.
            `organization`: what lists and the leaderboard show.
            `pattern`: the regex that splits text into words, or the name of a tokenizer to borrow it from.
            For WordPiece: `lowercase`, `strip_accents`, `chinese_chars` (each is a word), `basic_tokenize` (off means
            splitting at white space alone), `prefix` (`##`), `max_word_chars` (100), and the special tokens `unk`,
            `cls`, `sep`, `pad` and `mask`.

    Warns:
        UserWarning: Each of the tokenizer's `notices`: which side files were read, and what was assumed.

    Raises:
        UserError: An option does not apply to this tokenizer.
        UnknownNameError: Nothing has that name.
        DownloadError: The files could not be fetched.
        FormatError: They are not a tokenizer, or are damaged.

    >>> load("Llama-3") is load("llama-3")
    True
    """
    if isinstance(spec, Tokenizer) and not options:
        return spec
    (source,) = sources_for([spec], checked(options).items())
    tokenizer = loaded.get(source)
    if is_of_transformers(spec):
        _check_agrees(tokenizer, spec)
    for notice in tokenizer.notices:
        warnings.warn(notice, stacklevel=2)
    return tokenizer


def _check_agrees(tokenizer: Tokenizer, live: Any) -> None:
    """Refuse a transformers object whose ids differ from our copy's. Its class may do more than its files record."""
    added = [*getattr(live, "added_tokens_encoder", ()), *live.all_special_tokens]
    for text in (_PROBE, *(f"a {token} b" for token in added[-_MOST_PROBED:])):
        if tokenizer.encode(text) != live.encode(text, add_special_tokens=False, verbose=False):
            raise UserError(
                f"This {type(live).__name__} gives other ids for {quoted(text)} than the files that it saves, so it "
                "cannot be copied exactly. Add new tokens with add_tokens or add_special_tokens, and turn dropout off."
            )


def _source_of(spec: Spec) -> Source:
    if isinstance(spec, str | os.PathLike):
        return resolve(spec, {})
    return spec.source if isinstance(spec, Tokenizer) else snapshot(spec).source()


def sources_for(specs: Sequence[Spec], settings: Iterable[tuple[str, Any]]) -> list[Source]:
    """Resolve each SPEC to its source, and give each source the options in `settings` that apply to it."""
    named = [place for place, spec in enumerate(specs) if isinstance(spec, str) and entry_for(spec)]
    return with_options(list(map(_source_of, specs)), settings, named)


def add(name: str, spec: Spec, **options: object) -> Tokenizer:
    """Copy a tokenizer into your registry, so that every interface knows it by `name` and the original may go.

    Args:
        name: Up to 64 letters, digits and `. _ + -`. It must not be in use, or be a model's name. If it names a
            built-in tokenizer, `spec` supplies that one's files in place of a download, and their hashes must match.
        spec: As for `load`.
        **options: As for `load`. They are kept with the files.
    """
    if not options and isinstance(spec, str | os.PathLike) and supply(name, spec):
        return load(name)
    registry.check_free(name)
    return keep(name, load(spec, **options))


def supply(name: str, spec: str | os.PathLike[str]) -> bool:
    """Copy a built-in tokenizer's files from a path. Return False if `name` is not built in or `spec` is not a path."""
    entry, path = catalog.entries().get(name.lower()), Path(spec).expanduser()
    if entry is None or registry.find(name) or not path.exists():
        return False
    entry.supply(resolve(path, {}).path)
    return True


def keep(name: str, tokenizer: Tokenizer) -> Tokenizer:
    """Copy a tokenizer that is already loaded into the user's registry, and return the copy."""
    files = [*tokenizer.files, *training_files_beside(tokenizer.files[0])]
    entry = registry.keep(name, files, tokenizer.source, tokenizer.algorithm, tokenizer.vocab_size)
    return loaded.get(entry.source())
