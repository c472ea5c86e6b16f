"""Make every command refuse a repeated input, and end quietly when its output pipe is closed."""

import os
import sys
from collections import Counter
from typing import Any

from typer.core import TyperCommand

_INPUTS = {"file", "pair", "spec", "text"}
_CLOSED_PIPE = 141
"""The status that a shell reports for `cat` when the program that reads its output has ended."""


class Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Refuse an input that is given twice, of which Typer would keep only the last."""
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for option, times in Counter(given).items():
            if times > 1 and option.name in _INPUTS and not ctx.resilient_parsing:
                ctx.fail(
                    f"{ctx.info_name} takes {option.opts[0]} once, and it is given {times} times. Run it once for each."
                )
        return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        try:
            try:
                return super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except BrokenPipeError:
            # Python flushes once more at exit, and would complain.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(_CLOSED_PIPE)
