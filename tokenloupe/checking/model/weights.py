"""Read a model's embedding matrices from safetensors files, a piece at a time, without the other weights.

A file is 8 bytes for the length of a JSON header, that header, and the tensors. The `safetensors` package is not used:
it cannot read a part of a remote file, nor give NumPy bfloat16.
"""

import json
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tokenizers_registry import FormatError, Tokenizer, UserError
from tokenizers_registry.errors import quoted
from tokenizers_registry.sources import ModelFiles

Rows = NDArray[np.float32]

_INDEX, _SINGLE = "model.safetensors.index.json", "model.safetensors"
_INPUTS = (
    "embed_tokens",
    "wte",
    "word_embeddings",
    "embed_in",
    "tok_embeddings",
    "shared",
    "embeddings",
    "embedding",
    "embed",
)
_OUTPUTS = ("lm_head", "embed_out", "output", "head", "output_layer")
_OTHER_SENSES = ("vision", "visual", "audio", "image", "mtp", "layers.", "layer.")
_TYPES = {"F64": "<f8", "F32": "<f4", "F16": "<f2", "BF16": "<u2"}
_PICKLES = (".bin", ".pt", ".pth", ".ckpt")
_LARGEST_HEADER, _PIECE_BYTES, _LONGEST_ROW = 100 * 2**20, 4 * 2**20, 2**18


class Matrix(NamedTuple):
    """Where a matrix lies in a safetensors file. `start` is the offset of its first byte."""

    files: ModelFiles
    file: str
    type: str
    rows: int
    width: int
    start: int

    @property
    def row_bytes(self) -> int:
        return self.width * np.dtype(_TYPES[self.type]).itemsize

    @property
    def size(self) -> int:
        return self.rows * self.row_bytes

    def pieces(self, first: int = 0, stop: int | None = None) -> Iterator[Rows]:
        """Yield the rows from `first` to `stop`, a few megabytes at a time."""
        start, end = (self.start + row * self.row_bytes for row in (first, self.rows if stop is None else stop))
        piece, waiting, left = _PIECE_BYTES // self.row_bytes * self.row_bytes, bytearray(), end - start
        for chunk in self.files.read(self.file, start, end):
            waiting += chunk
            while left and len(waiting) >= (size := min(piece, left)):
                yield self._as_rows(waiting[:size])
                del waiting[:size]
                left -= size
        if left:
            raise FormatError(f"{self.file} ends inside its embeddings, so it was cut short. Download it again.")

    def picked(self, ids: Sequence[int]) -> Rows:
        """Read the rows with these ids, in order. Consecutive rows are fetched in one read."""
        runs = np.split(np.array(ids), np.flatnonzero(np.diff(ids) != 1) + 1)
        return np.concatenate([piece for run in runs for piece in self.pieces(int(run[0]), int(run[-1]) + 1)])

    def _as_rows(self, data: bytearray) -> Rows:
        values = np.frombuffer(data, _TYPES[self.type]).reshape(-1, self.width)
        # A bfloat16 is the upper half of a float32.
        return (
            np.left_shift(values, 16, dtype=np.uint32).view(np.float32)
            if self.type == "BF16"
            else values.astype(np.float32)
        )


class Embeddings:
    """The embedding matrices of a model. The constructor reads only headers, and refuses unreadable weights."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._name, self._files = tokenizer.name, ModelFiles(tokenizer.source)
        self._header = cache(self._read_header)
        if tokenizer.format == "gguf":
            raise UserError(
                f"{self._name} is a GGUF file, whose weights are mostly quantized and are not read. "
                "For under-trained tokens, give the model that it was converted from."
            )
        if not (name := self._named(_INPUTS)):
            raise UserError(
                f"The weights of {self._name} have no token embeddings under a known name. Give the whole model."
            )
        self.input = self._matrix(name)

    @property
    def repository(self) -> str:
        """The Hub repository that the input matrix comes from, or an empty string if it is on this machine."""
        hub_id = self._files.hub_id
        return hub_id.repo if hub_id and not self._files.local_copy(self.input.file) else ""

    @cached_property
    def output(self) -> Matrix | None:
        """The output matrix, or None if it is tied to the input matrix. Some files store a tied matrix twice."""
        if not (name := self._named(_OUTPUTS)):
            return None
        own, matrix = self.input, self._matrix(name)
        if matrix.rows != own.rows:
            return None  # This is a classifier's head, which has no row for each token.
        sample = range(own.rows // 2, min(own.rows // 2 + 4, own.rows))
        return None if np.array_equal(own.picked(sample), matrix.picked(sample)) else matrix

    @cached_property
    def _file_of(self) -> dict[str, str]:
        """The name of the file that holds each tensor."""
        names = self._files.names
        if _INDEX in names and _SINGLE not in names:
            found = self._json(_INDEX, 0, self._files.size(_INDEX)).get("weight_map")
            if not isinstance(found, dict):
                raise FormatError(f'{_INDEX} has no "weight_map". Download it again.')
            return found
        files = [_SINGLE] if _SINGLE in names else [name for name in names if name.endswith(".safetensors")]
        if files:
            return {tensor: file for file in files for tensor in self._header(file)[0]}
        if pickles := [name for name in names if name.endswith(_PICKLES) and "training_args" not in name]:
            raise UserError(
                f"The weights of {self._name} are in {pickles[0]}, a pickle, which could run code and is never "
                "opened. Save the model as safetensors."
            )
        raise UserError(
            f"{self._name} has no weights beside it. Give a model's folder or Hub id, with safetensors files."
        )

    def _named(self, modules: Sequence[str]) -> str | None:
        tensors = [name for name in self._file_of if not any(word in name for word in _OTHER_SENSES)]
        for module in modules:
            found = [name for name in tensors if name.split(".")[-2:-1] == [module] and not name.endswith(".bias")]
            if found:
                return min(found, key=lambda name: (not name.endswith(".weight"), len(name)))
        return None

    def _matrix(self, name: str) -> Matrix:
        file = self._file_of[name]
        if file not in self._files.names:
            raise UserError(f"{self._name} lacks {quoted(file)}, which holds {name}. Download that file too.")
        header, data_start = self._header(file)
        match header.get(name):
            case {"dtype": str(kind)} if kind not in _TYPES or not name.endswith(".weight"):
                raise UserError(
                    f"The weights of {self._name} are quantized ({name} is {quoted(kind)}), which hides the signs of "
                    "an under-trained token. Give the original model, from before it was quantized."
                )
            case {"dtype": str(kind), "shape": [int(rows), int(width)], "data_offsets": [int(start), int(end)]}:
                matrix = Matrix(self._files, file, kind, rows, width, data_start + start)
                if rows > 0 and 0 < width <= _LONGEST_ROW and start >= 0 and matrix.size == end - start:
                    return matrix
        raise FormatError(f"{file} does not describe {name} as a matrix. Download it again.")

    def _read_header(self, file: str) -> tuple[dict[str, Any], int]:
        """Return the descriptions of a file's tensors by name, and the offset at which their data starts."""
        end = 8 + int.from_bytes(b"".join(self._files.read(file, 0, 8)), "little")
        return self._json(file, 8, end), end

    def _json(self, file: str, start: int, end: int) -> dict[str, Any]:
        try:
            value = json.loads(b"".join(self._files.read(file, start, end))) if end <= _LARGEST_HEADER else None
        except (ValueError, RecursionError):
            value = None
        if not isinstance(value, dict):
            raise FormatError(
                f"{file} is damaged, or only a pointer to the file. Download it again, or run git lfs pull."
            )
        return value
