"""Check that the output may be written, and write it completely or not at all."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Literal, NamedTuple

from tokenizers_registry import UserError
from tokenizers_registry.formats import NEW_TOKENS, SENTENCE_PIECE_COPY, corpora_file_of, pattern_file_of
from tokenizers_registry.notices import Argument, InEnvironment, first_few, in_words
from tokenizers_registry.system import write_output

from ..corpora import Corpus
from .request import TrainingRequest

TOKENIZER, CONFIG, TEMPLATE = "tokenizer.json", "tokenizer_config.json", "chat_template.jinja"
CORPORA = corpora_file_of(Path(TOKENIZER)).name
FOLDER_FILES = (TOKENIZER, SENTENCE_PIECE_COPY, CONFIG, TEMPLATE, NEW_TOKENS, CORPORA)
MODEL_CONFIG = "config.json"
_SIDE_FILES = (CONFIG, "special_tokens_map.json", "added_tokens.json", TEMPLATE, "chat_template.json")
"""These are read together with any `tokenizer.json` in their folder."""
_TOKENIZER_FILES = (
    *(TOKENIZER, "tekken.json", "vocab.json", "merges.txt", "vocab.txt"),
    *("tokenizer.model", "spiece.model", "sentencepiece.bpe.model"),
    *(*_SIDE_FILES, NEW_TOKENS, CORPORA, "additional_chat_templates"),
)
"""Everything that is replaced when a folder gets a new tokenizer. The vocabularies come first."""
_OTHER_FORMATS = {".model", ".spm", ".txt", ".vocab", ".bpe", ".gguf", ".zip", ".gz"}
_NO_ROOM = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG}

Form = Literal["file", "ranks", "folder"]


class Output(NamedTuple):
    """Where a tokenizer is written, and in which form."""

    path: Path
    form: Form
    force: bool

    @classmethod
    def of(cls, name: str | os.PathLike[str], request: TrainingRequest, force: bool = False) -> "Output":
        """Choose the form from the name. An extension is always a folder."""
        path = Path(name)
        if request.base or os.fspath(name).endswith(("/", os.sep)) or path.is_dir():
            return cls(path, "folder", force)
        return cls(path, "ranks" if path.suffix.lower() == ".tiktoken" else "file", force)

    @property
    def files(self) -> list[Path]:
        """The paths that writing the output may replace or remove."""
        if self.form == "folder":
            return [self.path / name for name in _TOKENIZER_FILES]
        return [self.path, corpora_file_of(self.path), *([pattern_file_of(self.path)] if self.form == "ranks" else [])]

    @property
    def side_files(self) -> list[str]:
        """The names of another tokenizer's files that would be read together with a single output file."""
        return [name for name in _SIDE_FILES if self.form == "file" and self.path.with_name(name).exists()]


def check_output(output: Output, request: TrainingRequest, corpora: Sequence[Corpus]) -> None:
    """Refuse an output that cannot be written, or that would destroy something. `force` never overwrites an input."""
    folder = next(parent for parent in output.files[0].absolute().parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise UserError(f"{output.path} cannot be written: {folder} is not a folder that you may write to.")
    if output.form != "folder":
        _check_format(output, request)
    sources = [source for source in (request.base, request.pattern and request.pattern.lender) if source]
    existing = [path for path in output.files if path.exists()]
    for path in existing:
        if output.form != "folder" and not path.is_file():
            raise UserError(f"{path} is not an ordinary file. Name another output.")
        if not os.access(path, os.W_OK):
            raise UserError(f"{path} is read-only. Name another output.")
        if any(path.samefile(file.path) for corpus in corpora for file in corpus.files):
            raise UserError(f"{path} is part of the corpus, and would be overwritten. Name another output.")
        for source in sources:
            if path.samefile(source.path) or (path.name in _TOKENIZER_FILES and path.parent.samefile(source.path)):
                raise UserError(f"{source.name} is an input, and would be overwritten. Name another output.")
    if not output.force:
        _check_unused(output, existing)


def _check_format(output: Output, request: TrainingRequest) -> None:
    path = output.path
    if path.suffix.lower() in _OTHER_FORMATS or (output.form == "ranks" and request.algorithm != "bpe"):
        raise UserError(
            f"A {path.suffix} file has another format than {request.algorithm} training writes. "
            f"Name it {path.with_suffix('.json').name}; bpe can also write a .tiktoken file."
        )
    if output.form == "ranks" and request.special:
        fix = Argument("Write a .json file or a folder, or do without {}.", "special")
        raise UserError("A .tiktoken file has no place for special tokens.", fix)


def _check_unused(output: Output, existing: list[Path]) -> None:
    if output.form == "folder":
        if output.path.is_dir() and (names := sorted(os.listdir(output.path))):
            fix = Argument("Name a new folder, or {} to replace the tokenizer in it.", "force", True)
            raise UserError(f"{output.path} is not empty: it holds {first_few(names, 3)}.", fix)
    elif taken := next((path for path in existing if path.stat().st_size and not _is_left_over(path, output)), None):
        raise UserError(f"{taken} already exists.", Argument("Name a new file, or {} to replace it.", "force", True))
    elif output.side_files:
        fix = Argument("Write it to another folder, or {} to write it there anyway.", "force", True)
        raise UserError(_mixed_with_side_files(output, "would be"), fix)


def _is_left_over(path: Path, output: Output) -> bool:
    """Tell whether a file is only the record of corpora that an earlier run left beside this output."""
    return path == corpora_file_of(output.path)


def _mixed_with_side_files(output: Output, verb: str) -> str:
    return (
        f"{output.path} {verb} loaded with another tokenizer's {in_words(output.side_files)} from the same folder, "
        "which can change its ids."
    )


@contextmanager
def writing(path: Path, is_temporary: bool = False) -> Iterator[None]:
    """Name this path in the error for a full disk. The system's own error names no file, or the wrong one."""
    try:
        yield
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        if not is_temporary:
            raise UserError(f"{path} cannot be written: {error.strerror}. Make room, or write elsewhere.") from error
        raise UserError(
            f"The temporary file {path.name} cannot be written in {tempfile.gettempdir()}: {error.strerror}.",
            InEnvironment("Make room there, or set TMPDIR to another folder."),
        ) from error


def write_temporary(path: Path, content: bytes) -> None:
    with writing(path, is_temporary=True):
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)


def deliver(made: Path, output: Output) -> list[str]:
    """Copy the finished file or folder to the output. Return notices about the files that were there before."""
    if output.form == "folder":
        return _deliver_folder(made, output.path)
    with writing(output.path), ExitStack() as renames:
        for source, target in zip(output._replace(path=made).files, output.files, strict=True):
            shutil.copyfile(source, renames.enter_context(write_output(target)))
    fix = "Move it to a folder of its own, or name the folder as the output to replace those files too."
    return [f"{_mixed_with_side_files(output, 'will be')} {fix}"] if output.side_files else []


def _deliver_folder(made: Path, folder: Path) -> list[str]:
    """Replace the folder's tokenizer, and leave its other files alone.

    Every old file is moved out before a new one is moved in, so that even a kill cannot leave a mixture of the two.
    A symbolic link is replaced, because its target may belong to other models too, as in the Hub's cache.
    """
    old = [name for name in _TOKENIZER_FILES if os.path.lexists(folder / name)]
    new = [name for name in reversed(FOLDER_FILES) if (made / name).exists()]
    with writing(folder), ExitStack() as undo:
        if not folder.exists():
            folder.mkdir(parents=True)
            undo.callback(folder.rmdir)
        staging = Path(tempfile.mkdtemp(".part", ".", folder))
        undo.callback(shutil.rmtree, staging)
        for name in new:
            shutil.copyfile(made / name, staging / name)
            if (folder / name).is_file():
                shutil.copymode(folder / name, staging / name)
        moves = [(folder / name, staging / f"old-{name}") for name in old]
        for source, target in moves + [(staging / name, folder / name) for name in new]:
            source.rename(target)
            undo.callback(target.rename, source)
        undo.pop_all()
    shutil.rmtree(staging)
    notices = []
    if removed := [name for name in old if name not in new]:
        notices.append(f"The rest of the old tokenizer was removed from {folder}: {in_words(removed)}.")
    if (folder / MODEL_CONFIG).exists():
        notices.append(f"The model in {folder} was not changed, so its weights and config still expect the old ids.")
    return notices
