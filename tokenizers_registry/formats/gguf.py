"""A GGUF model file, as llama.cpp, Ollama and LM Studio use. `file.data` is its header alone."""

from ..sources.gguf_header import MAGIC
from ..sources.source import Options
from ..sources.tokenizer_file import TokenizerFile
from ..system.memory import no_garbage_collection
from .base import Contents


def recognises(file: TokenizerFile) -> bool:
    return file.start.startswith(MAGIC)


def read(file: TokenizerFile, options: Options) -> Contents:
    from .gguf_tokenizer import GgufTokenizer

    with no_garbage_collection():
        return GgufTokenizer(file, options.get("pre")).contents()
