"""Lay a request out with any chat format. The format is a black box: everything is learnt from what it renders."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from ..errors import UserError
from ..text.alignment import origins_by_difference
from ..text.offsets import Spans, integers
from . import omissions
from .base import LaidOut, Prompt, Region, Render, Stretch
from .forms import forms_of
from .marking import Marked, Trace
from .regions import Finder
from .request import Message, Request


class _Attempt(NamedTuple):
    faults: int
    request: Request
    notices: list[str]
    prompt: Prompt
    marked: Marked
    trace: Trace


def lay_out(render: Render, request: Request) -> LaidOut:
    """Render a request, and find where its messages are in the prompt and what the format left out."""
    _, request, notices, prompt, marked, trace = _best_attempt(render, request)
    regions, turns = Finder(render, marked, trace).find()
    omissions.check_tools(request, trace.text, regions)
    notices += omissions.check_messages(request, marked, trace)
    notices += omissions.check_switches(render, request, prompt)
    if trace.text != prompt.text:
        regions, turns = _carried(regions, turns, trace.text, prompt.text)
    trained = _outside(
        turns if prompt.generated is None else prompt.generated,
        [region for region in regions if region.message in request.untrained],
    )
    return LaidOut(prompt, _apart(regions), trained, [*prompt.notices, *notices], request)


def _outside(turns: Sequence[Stretch], regions: list[Region]) -> list[Stretch]:
    """Return the turns that touch none of the regions."""
    starts, ends = sorted(region.start for region in regions), sorted(region.end for region in regions)
    # A turn touches none if every region that starts before the turn's end has also ended before its start.
    return [(start, end) for start, end in turns if bisect_left(starts, end) <= bisect_left(ends, start)]


def _best_attempt(render: Render, request: Request) -> _Attempt:
    """Try the request's forms in turn. Return the first that renders with no fault, or else the one with the fewest."""
    best: _Attempt | None = None  # There can be hundreds of forms, so only the best one is kept.
    refusal, refused = UserError(), request
    for form, notices in forms_of(request):
        marked = Marked(form)
        try:
            prompt, trace = render(form), marked.trace(render(marked.request).text)
        except UserError as error:
            refusal, refused = error, form
            continue
        faults = omissions.faults(form, prompt.text, marked, trace)
        if best is None or faults < best.faults:
            best = _Attempt(faults, form, notices, prompt, marked, trace)
        if not faults:
            break
    if best is None:
        raise _naming_the_message(render, refused, refusal)
    return best


def _naming_the_message(render: Render, request: Request, refusal: UserError) -> UserError:
    """Add to a refusal which message causes it, and which models take the request.

    That message ends the shortest start of the conversation that is refused in the same words.
    """

    def is_refused(messages: list[Message]) -> bool:
        try:
            render(request.asking(messages, finished=True)._replace(text_only=True))
        except UserError as error:
            return str(error) == str(refusal)
        return False

    messages = request.messages
    if is_refused([{"role": "user", "content": "Hello"}]):  # The tools, the switches or the template are at fault.
        return refusal
    index = bisect_left(range(len(messages)), True, key=lambda index: is_refused(messages[: index + 1]))
    where = f"Message {request.origin.number(index)} cannot be laid out." if index < len(messages) else ""
    return UserError(where, refusal, omissions.other_models(request))


def _carried(regions: list[Region], turns: list[Stretch], traced: str, text: str) -> tuple[list[Region], list[Stretch]]:
    """Move regions and turns from the traced text to the real prompt.

    The two differ where markers change what a format does, as when it parses a tool's result as JSON.
    """
    starts, ends = integers([stretch[:2] for stretch in [*regions, *turns]]).reshape(-1, 2).T
    _, starts, ends = origins_by_difference(text, traced).carry(Spans(starts, starts, ends))
    stretches = list(zip(starts.tolist(), ends.tolist(), strict=True))
    moved = [Region(*stretch, *region[2:]) for stretch, region in zip(stretches, regions, strict=False)]
    return moved, stretches[len(regions) :]


def _apart(regions: list[Region]) -> list[Region]:
    """Sort the regions, and trim them so that none overlap."""
    kept: list[Region] = []
    for region in sorted(regions, key=lambda region: region[:2]):
        start = max(region.start, kept[-1].end if kept else 0)
        if start < region.end:
            kept.append(region._replace(start=start))
    return kept
