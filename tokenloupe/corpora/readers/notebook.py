"""Read the source of each cell of a Jupyter notebook, and none of the outputs."""

from tokenizers_registry.errors import FormatError, as_user_error
from tokenizers_registry.notices import Argument

from . import text
from .corpus_file import CorpusFile, Records


def records(file: CorpusFile) -> Records:
    import nbformat

    content = "".join(text.chunks(file))
    if not content.strip():
        return
    fix = Argument("Save it again, or {} to read it as text.", "split", "files")
    with as_user_error(f"{file.name} cannot be read as a notebook: {{reason}}.", FormatError, fix):
        # `nbformat.reads` would also check the outputs against the schema, and log what it finds.
        sources = [cell.source for cell in nbformat.convert(nbformat.reader.reads(content), 4).cells]
    for index, source in enumerate(sources):
        yield index, {"source": source}
