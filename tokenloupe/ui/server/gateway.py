"""The one place that every call passes through. It knows the visitor, applies the limits and chooses the lane."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import pydantic

from tokenizers_registry import Tokenizer, UserError
from tokenizers_registry.system import close_idle_workers, on_behalf_of

from ...api.arguments import default_tokenizer, listed
from ...api.marks import LaysOutChat, NamesTokenizer, Risky
from .context import RequestContext
from .declaring import Call, checked_size, marked
from .jobs import Jobs
from .lanes import MOST_CALLS, MOST_CALLS_EACH, Lane, Queue, rooms
from .limits import BULK_CHARACTERS, BusyError, Limits
from .workspace import Workspaces

T = TypeVar("T")
_WITH_LONG_TEXT: dict[Lane, Lane] = {"quick": "bulk", "chat": "bulk", "survey": "slow"}
_IDLE_WORKER_SECONDS = 300


class Gateway:
    def __init__(self, limits: Limits) -> None:
        self.set_limits(limits)
        self.has_login = False
        self._lanes = {lane: Queue(room) for lane, room in rooms().items()}

    def set_limits(self, limits: Limits) -> None:
        """Switch between local and public mode. The workspaces and jobs of the earlier mode become unreachable."""
        self.limits = limits
        self.workspaces = Workspaces(limits)
        self.jobs = Jobs(limits)

    def expire(self) -> None:
        self.jobs.forget(self.workspaces.expire(busy={job.workspace for job in self.jobs.active()}))
        close_idle_workers(_IDLE_WORKER_SECONDS)

    def close(self) -> None:
        self.jobs.cancel_all()
        self.workspaces.close()

    def context(self, visitor: str) -> RequestContext:
        return RequestContext(self.limits, self.workspaces.of(visitor), self.workspaces, self.jobs)

    async def run(self, call: Call, visitor: str, arguments: pydantic.BaseModel, address: str = "") -> Any:
        """Run a call with its checked arguments. Every program is the visitor "", and `address` tells them apart."""
        context, caller = self.context(visitor), visitor or f"program {address}"
        size = checked_size(arguments, self.limits)
        is_chat = any(mark.when(value) for mark, value in marked(arguments, LaysOutChat))
        is_risky = any(mark.when(value) for mark, value in marked(arguments, Risky))
        for spec in (specs := _tokenizers_named(arguments)):
            try:
                is_risky |= _runs_a_strangers_code(await self._loaded(context, caller, spec), is_chat)
            except UserError as error:
                # Other tokenizers may still answer, and a chat may name its own model in place of the default.
                if isinstance(error, BusyError) or not (specs[1:] or is_chat):
                    raise
                is_risky = True  # The call may try this one again, which may be slow.
        lane = _lane_for(call.lane, size, is_chat, is_risky)
        return await self._in_lane(lane, caller, partial(call.function, context, **dict(arguments)))

    async def _loaded(self, context: RequestContext, caller: str, spec: str) -> Tokenizer:
        if context.is_ready(spec):
            return context.tokenizer(spec)
        # Downloading and loading have a lane of their own, or a slow Hub would fill the others.
        return await self._in_lane("loading", caller, partial(context.prepared, spec))

    async def _in_lane(self, lane: Lane, caller: str, work: Callable[[], T]) -> T:
        # Work that may be slow runs in the visitor's own processes, so that the shared ones are never busy for long.
        owner = caller if self.limits.public and lane not in {"quick", "chat"} else ""
        timed = on_behalf_of(owner, self.limits.call_seconds)(work)
        return await self._lanes[lane].run(caller, timed, MOST_CALLS_EACH if self.limits.public else MOST_CALLS)


def _tokenizers_named(arguments: pydantic.BaseModel) -> list[str]:
    """List the tokenizers that a call will use. A call that may name one, and does not, uses the default."""
    given = list(marked(arguments, NamesTokenizer))
    named = [spec for _, names in given for spec in listed(names or ())]
    return named or [spec for mark, _ in given[:1] for spec in mark.default or [default_tokenizer()]]


def _runs_a_strangers_code(tokenizer: Tokenizer, is_chat: bool) -> bool:
    return tokenizer.engine.may_hang or (is_chat and not tokenizer.source.built_in)


def _lane_for(declared: Lane, size: int, is_chat: bool, is_risky: bool) -> Lane:
    if is_risky and declared in {"quick", "bulk", "loading"}:
        return "risky"
    lane = "chat" if declared == "quick" and is_chat else declared
    return _WITH_LONG_TEXT.get(lane, lane) if size > BULK_CHARACTERS else lane
