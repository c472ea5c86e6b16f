"""A board as it is shown: filtered, with the tokenizers that have the same counts folded into one row."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

from tokenizers_registry.errors import UnknownNameError, quoted
from tokenizers_registry.sources import catalog, search, why_missing, words

from . import measures
from .board import Board, Standing
from .naming import needed_row, row_named, rows_for_term, terms_of


@dataclass(frozen=True)
class Filter:
    search: str = ""
    """Part of the name of a tokenizer, of one of its models or of its organization. Several, with commas between
    them, are a shortlist."""
    kind: str = ""
    lossless_only: bool = False
    tokenizers: Sequence[str] = ()
    """A shortlist of SPECs."""

    def __post_init__(self) -> None:
        if self.kind and self.kind.lower() not in catalog.KINDS:
            raise UnknownNameError(f"There is no kind {quoted(self.kind)}. The kinds: {', '.join(catalog.KINDS)}.")


@dataclass(frozen=True)
class Group:
    """One row of the table: tokenizers with the same counts on every selected corpus."""

    standings: list[Standing]

    @property
    def first(self) -> Standing:
        """The tokenizer that names the row. Its numbers are those of all."""
        return self.standings[0]

    @property
    def names(self) -> list[str]:
        return [each.tokenizer.name for each in self.standings]

    @property
    def models(self) -> list[str]:
        """The row's models, taken from its tokenizers in turn, so that a shortened list still has one of each."""
        turns = zip_longest(*(each.models for each in self.standings))
        return list(dict.fromkeys(model for turn in turns for model in turn if model))

    @property
    def organizations(self) -> list[str]:
        return list(dict.fromkeys(each.tokenizer.organization for each in self.standings))

    @property
    def kinds(self) -> list[str]:
        return list(dict.fromkeys(each.kind for each in self.standings))

    @property
    def vocab_sizes(self) -> list[int]:
        """The distinct sizes, smallest first."""
        return sorted({each.tokenizer.vocab_size for each in self.standings})


@dataclass(frozen=True)
class View:
    """Ranks are the board's: a filter hides rows, and moves none up."""

    board: Board
    filter: Filter = Filter()

    @cached_property
    def shortlist(self) -> dict[str, list[str]]:
        """The tokenizers that the user asked to compare, by the name that was typed for them."""
        if self.filter.tokenizers:
            return {spec.strip(): [needed_row(spec, self.board.known)] for spec in self.filter.tokenizers}
        return self._found if len(self._found) > 1 else {}

    @property
    def uses_baseline(self) -> bool:
        return self.board.measure is measures.relative or self.board.weights is not None or bool(self.shortlist)

    @cached_property
    def compared(self) -> dict[str, Group]:
        """The best row for each name of the shortlist, best first, by what to call it.

        A family that has several rows is called by the model of that row: `Qwen` becomes `Qwen3.5`.
        """
        found = {}
        for typed, names in self.shortlist.items():
            if groups := [group for group in self.groups if set(group.names) & set(names)]:
                is_exact = len(groups) == 1 and self._is_a_name(typed, names)
                found[typed if is_exact else self._model_for(typed, groups[0], names)] = groups[0]
        return dict(sorted(found.items(), key=lambda item: self.groups.index(item[1])))

    @cached_property
    def baseline_label(self) -> str:
        """The baseline under its name in the shortlist, if it is there, so that it has one name throughout."""
        listed = (name for name in self.compared if self.board.baseline in self.shortlist.get(name, []))
        return next(listed, self.board.baseline_label)

    def label(self, group: Group) -> str:
        """What a figure calls a row: the names that were typed for it, or else a model that people will know."""
        typed = [name for name, each in self.compared.items() if each is group]
        is_baseline = self.board.baseline_typed and self.board.baseline in group.names
        return ", ".join(typed) or (self.board.baseline_label if is_baseline else self.model_of(group))

    def model_of(self, group: Group) -> str:
        """One name that stands for a tokenizer of the row: a model that the search found, or else its best known."""
        found = (model for model in group.models if model in self._found_models)
        return next(found, None) or next(iter(group.first.models), group.names[0])

    @property
    def not_found(self) -> list[str]:
        """A sentence for each name in the search that found nothing, where there is more to say than an empty table."""
        missing = [term for term, names in self._found.items() if not names]
        if len(self._found) == 1:
            return list(filter(None, map(why_missing, missing)))
        return [why_missing(term) or f"Nothing matches {quoted(term)}." for term in missing]

    @cached_property
    def standings(self) -> list[Standing]:
        kept = (each for each in self.board.standings if self._keeps(each.tokenizer.name, each.kind))
        return [each for each in kept if not self.filter.lossless_only or each.lossless == 1]

    @cached_property
    def groups(self) -> list[Group]:
        found: dict[Hashable, list[Standing]] = {}
        for standing in self.standings:
            found.setdefault(_all_that_is_shown(standing), []).append(standing)
        return list(map(Group, found.values()))

    @cached_property
    def candidates(self) -> list[Group]:
        """The ranked rows to choose from. An encoder writes no text, so it is one only if it was asked for."""
        ranked = [group for group in self.groups if group.first.rank]
        return [group for group in ranked if self.shortlist or group.kinds != ["encoder"]] or ranked

    def extra_tokens(self, group: Group) -> float | None:
        """How many more tokens it needs than the best of the candidates: 0.25 is a quarter more."""
        best = self.candidates[0].first.cost if self.candidates else None
        return group.first.cost / best - 1 if group.first.rank and group.first.cost and best else None

    @cached_property
    def unmeasured(self) -> list[catalog.Entry]:
        """The catalog's entries that have no result on any of the corpora."""
        measured = {standing.tokenizer.name for standing in self.board.standings}
        others = (entry for entry in catalog.entries().values() if entry.name not in measured)
        return [entry for entry in others if self._keeps(entry.name, entry.kind) and not self.filter.lossless_only]

    def _keeps(self, name: str, kind: str | None) -> bool:
        return self.filter.kind.lower() in {"", kind} and all(
            not wanted or any(name in names for names in wanted.values()) for wanted in (self._found, self.shortlist)
        )

    def models_of(self, group: Group) -> list[str]:
        """The row's models. Those that the search names come first, to show why the row is there."""
        return sorted(group.models, key=lambda model: model not in self._found_models)

    @cached_property
    def _found_models(self) -> set[str]:
        models = dict.fromkeys((model for standing in self.standings for model in standing.models), ())
        return {model for term in self._found for model in search(term, models)}

    @cached_property
    def _found(self) -> dict[str, list[str]]:
        """The tokenizers for each term of the search."""
        terms = terms_of(self.filter.search)
        return {term: (rows_for_term if terms[1:] else search)(term, self._known_as) for term in terms}

    @cached_property
    def _known_as(self) -> dict[str, list[str]]:
        listed = {entry.name: [*entry.models, entry.organization] for entry in catalog.entries().values()}
        measured = {each.tokenizer.name: [*each.models, each.tokenizer.organization] for each in self.board.standings}
        return listed | measured

    def _is_a_name(self, typed: str, names: list[str]) -> bool:
        """`Gemini` is one, and `Gemi` is on the way to it."""
        spelt = {word for name in names for each in (name, *self._known_as.get(name, ())) for word in words(each)}
        return spelt.issuperset(words(typed)) or row_named(typed, self.board.known) is not None

    def _model_for(self, typed: str, group: Group, names: list[str]) -> str:
        standing = next(each for each in group.standings if each.tokenizer.name in names)
        return [*search(typed, dict.fromkeys(standing.models, ())), *standing.models, standing.tokenizer.name][0]


def _all_that_is_shown(standing: Standing) -> Hashable:
    """Equal tokens are not enough: one tokenizer may lose text, and a measure may use the vocabulary's size."""
    counts = tuple(
        cell and (cell.result.tokens, cell.result.oov_chars, cell.result.lossless_documents) for cell in standing.cells
    )
    return counts, tuple(standing.values), standing.fairness, bool(standing.damaged)
