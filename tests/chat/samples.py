"""Model-written requests, the schemas of json/bfcl, and ways to look at a result."""

import base64
import io
import json
import tracemalloc
from functools import cache
from itertools import groupby

from PIL import Image

from tests import needs

TOOL = {
    "type": "function",
    "function": {
        "name": "get_tide",
        "description": "Get the tide.",
        "parameters": {
            "type": "object",
            "properties": {
                "port": {"type": "string", "description": "A port, such as Évora."},
                "unit": {"type": "string", "description": "Of height", "enum": ["m", "ft"]},
            },
            "required": ["port"],
        },
    },
}


def says(role, content, **more):
    return {"role": role, "content": content, **more}


def calls(arguments, id="abc123XYZ", **more):
    call = {"id": id, "type": "function", "function": {"name": "get_tide", "arguments": arguments}}
    return says("assistant", None, tool_calls=[call], **more)


def agent(arguments, id="abc123XYZ"):
    """A finished conversation with a tool call."""
    return [
        *CHAT[:3],
        says("user", "Tide in Brest?"),
        calls(arguments, id),
        says("tool", '{"m": 4}', tool_call_id=id),
        says("assistant", "It is 4 m."),
    ]


CHAT = [
    says("system", "Be brief."),
    says("user", "user 깰"),
    says("assistant", "Hello."),
    says("user", "Why?"),
    says("assistant", "It is 4 m."),
]
ARGUMENTS = {"port": "Brest"}


@cache
def bfcl_requests():
    """Requests with five tools each, which between them hold every schema. Its Python types become JSON's."""
    text = (needs.need_mirror() / "corpora" / "bfcl_simple_python.jsonl").read_text(encoding="utf-8")
    for python, name in {"dict": "object", "float": "number", "tuple": "array", "any": "string"}.items():
        text = text.replace(f'"type": "{python}"', f'"type": "{name}"')
    rows = [json.loads(line) for line in text.split("\n") if line]
    functions = [row["function"][0] | {"name": row["function"][0]["name"].replace(".", "_")} for row in rows]
    tools = [{"type": "function", "function": function} for function in functions]
    return [{"messages": rows[i]["question"][0], "tools": tools[i : i + 5]} for i in range(0, len(rows), 5)]


def reference_template(name):
    """A publisher's chat template, from the mirror."""
    file = needs.need_mirror() / "templates" / f"{name}.jinja"
    if not file.is_file():
        needs.lacking(f"The mirror has no template {name}.", "mirror")
    return file.read_text(encoding="utf-8")


def rendered(template, messages, finished=False, **arguments):
    """The prompt as transformers writes it."""
    from transformers.utils.chat_template_utils import render_jinja_template

    prompts_reply = not (finished or arguments.get("continue_final_message"))
    return render_jinja_template([messages], chat_template=template, add_generation_prompt=prompts_reply, **arguments)[
        0
    ][0]


def trained(result):
    """The text of each run of ones in the assistant's mask."""
    runs = groupby(zip(result.assistant_mask, result.ids, strict=True), lambda pair: pair[0])
    return [b"".join(result.engine.pieces([id for _, id in run])).decode() for is_on, run in runs if is_on]


def own_parts(result):
    """The kind, message and text of each part but the template's."""
    assert sum(part.tokens for part in result.parts) == result.count
    pairs = zip(result.parts, result.part_spans, strict=True)
    return [(*part[:2], result.text[start:end].strip()) for part, (start, end) in pairs if part.kind != "template"]


def peak_memory(work):
    """Return the most bytes that Python held for `work` at any one time."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def picture(width, height, format="PNG", **options):
    """Return a blank image of this size in Base64."""
    file = io.BytesIO()
    Image.new("L", (width, height)).save(file, format, **options)
    return base64.b64encode(file.getvalue()).decode()


def shows(data, **fields):
    """Return a user's message with a question and an image, as Chat Completions writes it."""
    url = data if "://" in data else f"data:image/png;base64,{data}"
    return says(
        "user", [{"type": "text", "text": "What is it?"}, {"type": "image_url", "image_url": {"url": url, **fields}}]
    )
