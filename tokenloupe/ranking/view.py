"""Filter a board for showing, and fold the tokenizers that have the same counts into one row."""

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
    """Which tokenizers to show."""

    search: str = ""
    """Part of the name of a tokenizer, its models or its organization. Terms with commas between make a shortlist."""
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
        """The tokenizer that names the row. All tokenizers of the row have the same numbers."""
        return self.standings[0]

    @property
    def names(self) -> list[str]:
        return [standing.tokenizer.name for standing in self.standings]

    @property
    def models(self) -> list[str]:
        """The row's models, taken from its tokenizers in turn, so that a shortened list still has one of each."""
        turns = zip_longest(*(standing.models for standing in self.standings))
        return list(dict.fromkeys(model for turn in turns for model in turn if model))

    @property
    def organizations(self) -> list[str]:
        return list(dict.fromkeys(standing.tokenizer.organization for standing in self.standings))

    @property
    def kinds(self) -> list[str]:
        return list(dict.fromkeys(standing.kind for standing in self.standings))

    @property
    def vocab_sizes(self) -> list[int]:
        """The distinct sizes, smallest first."""
        return sorted({size for standing in self.standings if (size := standing.tokenizer.vocab_size)})


@dataclass(frozen=True)
class View:
    """A board with a filter applied. The filter only hides rows: the others keep the ranks that the board gave them."""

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
        """The best row for each name in the shortlist, best first, keyed by the name to show for it.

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
        """The name to show for the baseline. If the shortlist has the baseline too, its name there is used."""
        listed = (name for name in self.compared if self.board.baseline in self.shortlist.get(name, []))
        return next(listed, self.board.baseline_label)

    def label(self, group: Group) -> str:
        """Name a row for a figure: by the names that were typed for it, or else by a model that people will know."""
        typed = [name for name, compared in self.compared.items() if compared is group]
        is_baseline = self.board.baseline_typed and self.board.baseline in group.names
        return ", ".join(typed) or (self.board.baseline_label if is_baseline else self.model_of(group))

    def model_of(self, group: Group) -> str:
        """Return one model of the row: one that the search found, or else the best known."""
        found = (model for model in group.models if model in self._found_models)
        return next(found, None) or next(iter(group.first.models), group.names[0])

    @property
    def not_found(self) -> list[str]:
        """A sentence for each search term that found nothing, unless the empty table says it all."""
        missing = [term for term, names in self._found.items() if not names]
        if len(self._found) == 1:
            return list(filter(None, map(why_missing, missing)))
        return [why_missing(term) or f"Nothing matches {quoted(term)}." for term in missing]

    @cached_property
    def standings(self) -> list[Standing]:
        kept = (standing for standing in self.board.standings if self._keeps(standing.tokenizer.name, standing.kind))
        return [standing for standing in kept if not self.filter.lossless_only or standing.lossless == 1]

    @cached_property
    def groups(self) -> list[Group]:
        found: dict[Hashable, list[Standing]] = {}
        for standing in self.standings:
            found.setdefault(_all_that_is_shown(standing), []).append(standing)
        return list(map(Group, found.values()))

    @cached_property
    def candidates(self) -> list[Group]:
        """The ranked rows to choose from. Encoders write no text, so they count only if they were asked for."""
        ranked = [group for group in self.groups if group.first.rank]
        return [group for group in ranked if self.shortlist or group.kinds != ["encoder"]] or ranked

    def extra_tokens(self, group: Group) -> float | None:
        """Return how many more tokens a row needs than the best candidate, where 0.25 means a quarter more."""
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
        """List a row's models, starting with those that the search found, to show why the row is there."""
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
        measured = {
            standing.tokenizer.name: [*standing.models, standing.tokenizer.organization]
            for standing in self.board.standings
        }
        return listed | measured

    def _is_a_name(self, typed: str, names: list[str]) -> bool:
        """Tell a whole name, such as `Gemini`, from the start of one, such as `Gemi`."""
        spelt = {word for name in names for known in (name, *self._known_as.get(name, ())) for word in words(known)}
        return spelt.issuperset(words(typed)) or row_named(typed, self.board.known) is not None

    def _model_for(self, typed: str, group: Group, names: list[str]) -> str:
        standing = next(member for member in group.standings if member.tokenizer.name in names)
        return [*search(typed, dict.fromkeys(standing.models, ())), *standing.models, standing.tokenizer.name][0]


def _all_that_is_shown(standing: Standing) -> Hashable:
    """Return the key by which tokenizers are folded into one row.

    Equal token counts are not enough: one tokenizer may lose text, and a measure may use the vocabulary's size.
    """
    counts = tuple(
        cell and (cell.result.tokens, cell.result.oov_chars, cell.result.lossless_documents) for cell in standing.cells
    )
    return counts, tuple(standing.values), standing.fairness, bool(standing.damaged)
