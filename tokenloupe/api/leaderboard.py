"""`leaderboard`."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ..read_options import ReadOptions, with_read_options
from .arguments import Name, Names, listed, warn_of

if TYPE_CHECKING:
    import pandas


@with_read_options
def leaderboard(
    corpora: Names | None = None,
    measure: str = "b_tokens/g_bytes",
    search: str = "",
    *,
    tokenizers: Names | None = None,
    baseline: Name | None = None,
    weights: Sequence[float] | str | None = None,
    kind: str | None = None,
    lossless_only: bool = False,
    **reading: Any,
) -> "pandas.DataFrame":
    """Rank tokenizers by stored results alone. Gives a row for each tokenizer and corpus, best first.

    Ranks are given before `search`, `tokenizers`, `kind` and `lossless_only` leave rows out.

    Args:
        corpora: Built-in names, or paths that were measured. By default, English, Chinese, French and Spanish web text.
        measure: What to rank by, such as `char/token` or `relative`. The manual's page on measuring lists them.
        search: Keep the tokenizers whose name, models or organization match. Commas part several names.
        tokenizers: Keep these tokenizers or models alone.
        baseline: The tokenizer or model that `relative` and `mix` divide by. By default, `o200k_base`.
        weights: One for each corpus, such as `[70, 30]`: shares of the sentences where all corpora are translations of
            one text, and else of the characters. `mix` is then the tokens of that text over the baseline's, and under
            a measure of cost the rank follows it. `mean` is weighted too.
        kind: Keep the tokenizers of `chat`, `base` or `encoder` models.
        lossless_only: Keep those that give every document back.
        **reading: How a file is read.

    >>> board = leaderboard(["flores/tha_Thai", "flores/eng_Latn"], tokenizers="GPT-4", weights=[70, 30])
    >>> board["mix"].round(3).tolist()
    [2.025, 2.025]
    """
    import pandas

    from .. import ranking
    from ..measuring.results import Results
    from ..ranking import findings

    shown = ranking.Filter(search, kind or "", lossless_only, listed(tokenizers or []))
    selection = ranking.select(listed(corpora or []), Results(), weights, ReadOptions(**reading))
    view = selection.measured_view(measure, os.fspath(baseline or ""), shown)
    warn_of([*findings.cautions(view), *view.not_found])
    rows = ranking.long_rows(view)
    return pandas.DataFrame(rows, columns=ranking.ROW_FIELDS).astype({"rank": "Int64"})
