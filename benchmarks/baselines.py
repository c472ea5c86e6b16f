"""Baselines that do the app's jobs in the usual way. Run one as `python -m benchmarks.baselines NAME ARGUMENT...`."""

import html
import json
import sys
from collections.abc import Callable, Iterator
from pathlib import Path


def command(name: str, *arguments: object) -> list[str]:
    return [sys.executable, "-m", "benchmarks.baselines", name, *map(str, arguments)]


def plain_page(name: str) -> None:
    """Serve a plain `gr.Interface(live=True)`, with an HTML span for each token and the ids in a textbox."""
    import gradio as gr

    encode, piece = _publishers_code(name)

    def tokenize(text: str) -> tuple[str, str]:
        ids = encode(text)
        spans = (
            f'<span style="background: hsl({at % 6 * 60} 80% 85%)">{html.escape(piece(id))}</span>'
            for at, id in enumerate(ids)
        )
        return f'<div data-count="{len(ids)}" style="white-space: pre-wrap">{"".join(spans)}</div>', str(ids)

    box = gr.Textbox(elem_id="text", lines=5)
    page = gr.Interface(
        tokenize, box, [gr.HTML(), gr.Textbox()], live=True, api_name="tokenize", analytics_enabled=False
    )
    page.launch(theme=gr.themes.Base(font=["system-ui"], font_mono=["monospace"]))


def _publishers_code(name: str) -> tuple[Callable[[str], list[int]], Callable[[int], str]]:
    if name == "llama-3":
        from llama_models.llama3.tokenizer import Tokenizer as Llama

        llama = Llama.get_instance()
        return lambda text: llama.encode(text, bos=False, eos=False), lambda id: llama.decode([id])
    import tokenizers

    from tokenizers_registry.sources import catalog

    hub = tokenizers.Tokenizer.from_file(str(catalog.entries()[name].source().path / "tokenizer.json"))
    return lambda text: hub.encode(text, add_special_tokens=False).ids, hub.id_to_token


def bare_page() -> None:
    """Serve a textbox, and a button whose queued event only counts its clicks."""
    import gradio as gr

    with gr.Blocks(analytics_enabled=False) as page:
        gr.Textbox(elem_id="text", lines=5)
        clicks = gr.HTML("0", elem_id="clicks")
        gr.Button(elem_id="empty").click(lambda shown: str(int(shown) + 1), clicks, clicks, show_progress="hidden")
    page.launch(theme=gr.themes.Base(font=["system-ui"], font_mono=["monospace"]))


def tokie_script(folder: str, corpus: str) -> None:
    """Encode a corpus's lines with tokie alone: no losses, no token frequencies and no check."""
    import tokie

    tokenizer = tokie.Tokenizer.from_json(str(Path(folder, "tokenizer.json")))
    encodings = tokenizer.encode_batch(list(_lines(corpus)), add_special_tokens=False)
    print(json.dumps([{"tokens": sum(map(len, encodings))}]))


def gigatoken_script(files: str, corpus: str) -> None:
    """Count a corpus with gigatoken alone: no losses, no token frequencies, no check and no memory limit."""
    import awkward
    import gigatoken

    if Path(files).is_dir():
        tokenizer = gigatoken.Tokenizer(Path(files, "tokenizer.json"))
    elif files.endswith(".model"):
        tokenizer = gigatoken.Tokenizer.from_sentencepiece(files)
    else:
        tokenizer = gigatoken.Tokenizer.from_tiktoken(files, "o200k")
    ids = tokenizer.encode_files(gigatoken.TextFileSource([corpus], separator="\n"))
    print(json.dumps([{"tokens": int(awkward.sum(awkward.num(ids)))}]))


def _lines(path: str) -> Iterator[str]:
    with open(path, encoding="utf-8") as file:
        yield from (line.removesuffix("\n") for line in file if line.strip())


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
