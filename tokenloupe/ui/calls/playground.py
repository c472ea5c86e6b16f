"""The Playground's calls: a pane, its export and its inspector, and a request's details."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from tokenizers_registry import Token, Tokenizer, UserError

from ... import export
from ...api.counting import cut
from ...api.marks import Ids, LaysOutChat, Limited, TokenizerName
from ...api.own_model import catalog_name
from ...model_input import tokenized
from ...survey import Survey
from ..server.context import RequestContext
from ..server.declaring import call
from ..server.limits import BULK_CHARACTERS, heavy_work_at_once
from ..server.messages import message_for
from ..server.streaming import json_pieces
from ..views.chat_parts import chat_parts
from ..views.inspection import inspection
from ..views.packing import pack_result

Stretch = Annotated[str, Field(max_length=5000)]
Excerpts = Annotated[list[str], Field(max_length=100), Limited(lambda texts: sum(map(len, texts)))]
LONG_TEXT = 10_000
"""A shorter text is tokenized whole at each keystroke, which takes no longer."""
background = Survey()


class ModelInput(BaseModel):
    """What the Playground holds. `text` is the text, the JSON of a chat, or ids in any usual spelling."""

    text: str
    mode: Literal["text", "chat", "ids"] = "text"
    finished: bool = False
    pair: str | None = None
    add_special: bool = False
    plain_special: bool = False
    max_length: Annotated[int, Field(lt=2**31)] | None = None
    truncation: str = "longest_first"


LimitedInput = Annotated[ModelInput, Limited(lambda input: len(input.text) + len(input.pair or ""))]
PaneInput = Annotated[LimitedInput, LaysOutChat(lambda input: input.mode == "chat")]


@call()
def pane(context: RequestContext, tokenizer: TokenizerName, input: PaneInput, with_pieces: bool = False) -> bytes:
    return _packed(context.tokenizer(tokenizer), input, with_pieces, with_locality=len(input.text) >= LONG_TEXT)


@call()
def excerpts(
    context: RequestContext, tokenizer: TokenizerName, texts: Excerpts, plain_special: bool, with_pieces: bool
) -> bytes:
    """Tokenize several stretches of a long text, and join the answers that `pane` would give for them."""
    loaded = context.tokenizer(tokenizer)
    inputs = (ModelInput(text=text, plain_special=plain_special) for text in texts)
    return b"".join(_packed(loaded, input, with_pieces, with_locality=True) for input in inputs)


def _packed(tokenizer: Tokenizer, input: ModelInput, with_pieces: bool, with_locality: bool) -> bytes:
    with tokenizer.failures_explained():
        result = tokenized(tokenizer, **dict(input))
        # With these two, `retokenize.js` asks only for the words around an edit.
        locality = tokenizer.engine.locality(input.text, input.plain_special) if with_locality else None
        facts: dict[str, object] = {"fingerprint": tokenizer.fingerprint, "locality": locality and locality._asdict()}
        facts["labels"] = tokenizer.labels
        if input.mode == "chat" and result.sequences[0].cut:
            whole = tokenizer.tokenize_chat(input.text, finished=input.finished)
            facts["uncut"] = {"count": whole.count, **chat_parts(whole)}
        return pack_result(result, input.text, with_pieces, **facts)


@call()
def export_tokens(
    context: RequestContext, tokenizer: TokenizerName, input: PaneInput, format: Literal["json", "csv"]
) -> Iterator[str]:
    result = tokenized(context.tokenizer(tokenizer), **dict(input))
    if format == "json":
        return json_pieces(result.to_lazy_dict(), ensure_ascii=False)
    typed = zip(result.each_token(), result.type_ids, strict=True)
    rows = ({**token._asdict(), "type_id": type_id} for token, type_id in typed)
    return export.csv_lines(rows, [*Token._fields, "type_id"])


@call()
def inspect(
    context: RequestContext,
    tokenizer: TokenizerName,
    ids: Ids,
    before: Stretch,
    segment: Stretch,
    after: Stretch,
    plain: bool = False,
) -> dict[str, Any]:
    return inspection(context.tokenizer(tokenizer), ids, before, segment, after, plain)


@call("survey")
def request_details(context: RequestContext, tokenizer: TokenizerName, input: LimitedInput) -> dict[str, Any]:
    """Find each tool's cost and the use of the prefix cache. A background process does it, so typing never waits."""
    tools, cache = background.details(context.source(tokenizer), dict(input) | {"mode": "chat"}, goes_apart(input))
    return {"tools": tools, "cache": {"problem": message_for(cache)} if isinstance(cache, UserError) else cache}


@call("bulk")
def fit_request(
    context: RequestContext, tokenizer: TokenizerName, input: PaneInput, limit: Annotated[int, Field(ge=1)]
) -> dict[str, str]:
    """Cut a request until it fits a context of `limit` tokens together with its reply."""
    caller, finished = context.caller(), input.finished
    result, _ = cut.run(caller, input.text, None, tokenizer, chat=True, finished=finished, context=limit)
    assert result.fitted
    return {"text": result.kept, "summary": result.fitted.summary, "doubt": result.fitted.doubt}


@call()
def own_model(context: RequestContext, model: Annotated[str, Field(max_length=400)]) -> str | None:
    """Return the name under which a pane can open a request's model, if the catalog knows it."""
    return catalog_name(model)


def goes_apart(input: ModelInput) -> bool:
    """Tell whether the input needs its own process: it would hold up other visitors, and there is enough memory."""
    return len(input.text) + len(input.pair or "") > BULK_CHARACTERS and heavy_work_at_once() > 1
