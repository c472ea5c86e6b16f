"""Filter a board for showing, and fold the tokenizers that have the same counts into one row."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest

from tokenizers_registry.errors import UnknownNameError, quoted
from tokenizers_registry.sources import catalog, prominence, search, why_missing, words

from . import measures
from .board import Board, Standing
from .naming import is_assumed, needed_row, row_named, rows_for_term, shown_name, terms_of

ALL_KINDS = "all"


@dataclass(frozen=True)
class Filter:
    """Which tokenizers to show."""

    search: str = ""
    """Part of the name of a tokenizer, its models or its organization. Terms with commas between make a shortlist."""
    kind: str = ""
    lossless_only: bool = False
    tokenizers: Sequence[str] = ()
    """A shortlist of SPECs."""
    for_people: bool = False
    """Whether people will read the rows. They always get the baseline, and get encoders only if they ask for them."""

    def __post_init__(self) -> None:
        kinds = [*catalog.KINDS, ALL_KINDS]
        if self.kind and self.kind.lower() not in kinds:
            raise UnknownNameError(f"There is no kind {quoted(self.kind)}. The kinds: {', '.join(kinds)}.")

    @property
    def hides_encoders(self) -> bool:
        return self.for_people and not (self.kind or self.search.strip() or self.tokenizers)

    def keeps_kind(self, kind: str | None) -> bool:
        return kind != "encoder" if self.hides_encoders else self.kind.lower() in {"", ALL_KINDS, kind}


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
    def for_people(self) -> "View":
        return self if self.filter.for_people else View(self.board, replace(self.filter, for_people=True))

    @cached_property
    def by_measure(self) -> list["View"]:
        """This view, followed by the same tokenizers under each further measure."""
        return [self, *(View(board, self.filter) for board in self.board.others)]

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
        found = {label: group for label, name in self.shortlisted.items() if (group := self.group_of(name))}
        return dict(sorted(found.items(), key=lambda item: self.groups.index(item[1])))

    @cached_property
    def shortlisted(self) -> dict[str, str]:
        """The one tokenizer that each name in the shortlist stands for, keyed by the name to show for it."""
        found = {}
        for typed, names in self.shortlist.items():
            if names:
                label, name = self._chosen(typed, names)
                found[typed if self._names_one_row(typed, names) else label] = name
        return found

    def _names_one_row(self, typed: str, names: list[str]) -> bool:
        """Tell whether a search term is a whole family's name, such as `Gemini`, and that family has only one row."""
        spelt = {word for name in names for known in self._known_as.get(name, ()) for word in words(known)}
        rows = [group for group in self.groups if set(group.names) & set(names)]
        return len(rows) == 1 and spelt.issuperset(words(typed)) and row_named(typed, self._known_as) is None

    def name_for(self, term: str) -> str | None:
        """Return the model that a term of a search stands for, as a name for a shortlist. None if there is none."""
        names = rows_for_term(term, self._known_as)
        return self._chosen(term, names)[0] if names else None

    def _chosen(self, typed: str, names: list[str]) -> tuple[str, str]:
        """Return the label and the tokenizer for a typed name.

        Of a family, take the best that writes text. Of Claude, take the current one, as people mean that one.
        """
        if len(names) == 1 and row_named(typed, self._known_as) == names[0]:
            return shown_name(typed, names[0]), names[0]
        members = [standing for standing in self.board.standings if standing.tokenizer.name in names]
        if all(standing.tokenizer.is_unofficial for standing in members):
            members.sort(key=lambda standing: prominence(standing.tokenizer.name))
        members.sort(key=lambda standing: (standing not in self.standings, standing.kind == "encoder"))
        name = members[0].tokenizer.name if members else names[0]
        entry = catalog.entries().get(name)
        models = members[0].models if members else entry.models if entry else []
        return [*search(typed, dict.fromkeys(models, ())), *models, name][0], name

    def group_of(self, name: str) -> Group | None:
        return next((group for group in self.groups if name in group.names), None)

    @cached_property
    def baseline_label(self) -> str:
        """The name to show for the baseline. If the shortlist has the baseline too, its name there is used."""
        listed = (label for label, name in self.shortlisted.items() if name == self.board.baseline)
        return next(listed, self.board.baseline_label)

    @cached_property
    def reference(self) -> Standing | None:
        """The tokenizer that every row is compared with.

        This is the baseline. If the baseline lacks a result, it is the first of the shortlist, or else the best row.
        """
        names = [self.board.baseline, *self.shortlisted.values(), *(group.names[0] for group in self.candidates)]
        standings = filter(None, map(self.board.standing_of, names))
        return next((standing for standing in standings if standing.cost), None)

    @cached_property
    def reference_label(self) -> str:
        name = self.reference.tokenizer.name if self.reference else self.board.baseline
        group = self.group_of(name)
        return self.label(group) if group and name != self.board.baseline else self.baseline_label

    @property
    def measure_label(self) -> str:
        return self.board.label.replace(self.board.baseline_label, self.baseline_label)

    def label(self, group: Group) -> str:
        """Return a row's label: the names that the user typed for it, or else a well-known model's name."""
        typed = [name for name, compared in self.compared.items() if compared is group]
        is_baseline = self.board.baseline in group.names and (self.board.baseline_typed or not self._found_models)
        return ", ".join(typed) or (self.board.baseline_label if is_baseline else self.model_of(group))

    def marks(self, group: Group, name: str = "") -> list[str]:
        """List the labels that must go with a row's numbers. With `name`, the row stands for that model alone."""
        typed = [label for label, compared in self.compared.items() if compared is group]
        typed += [self.board.baseline_typed] if self.board.baseline in group.names else []
        applies = {
            "unofficial": group.first.tokenizer.is_unofficial,
            "assumed": any(map(is_assumed, [name] if name else typed)),
            "lossy": group.first.damaged > 0,
        }
        return [mark for mark in applies if applies[mark]]

    def place(self, group: Group) -> int | None:
        """Number a row among those that are shown. Rows with the same rank have the same number."""
        rank = group.first.rank
        return rank and 1 + sum(0 < (other.first.rank or 0) < rank for other in self.groups)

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
        kept = {
            standing.tokenizer.name
            for standing in self.board.standings
            if self._keeps(standing.tokenizer.name, standing.kind)
            and (not self.filter.lossless_only or standing.lossless == 1)
        }
        if kept and self.filter.for_people:
            kept.add(self.board.baseline)
        return [standing for standing in self.board.standings if standing.tokenizer.name in kept]

    @cached_property
    def groups(self) -> list[Group]:
        found: dict[Hashable, list[Standing]] = {}
        for standing in self.standings:
            others = (board.standing_of(standing.tokenizer.name) for board in self.board.others)
            found.setdefault(tuple(map(_all_that_is_shown, filter(None, [standing, *others]))), []).append(standing)
        return list(map(Group, found.values()))

    @cached_property
    def candidates(self) -> list[Group]:
        """The ranked rows to choose from. Encoders write no text, so they count only if they were asked for."""
        ranked = [group for group in self.groups if group.first.rank]
        writing = [group for group in ranked if self.shortlist or group.kinds != ["encoder"]]
        is_only_baseline = self.filter.for_people and all(self.board.baseline in group.names for group in writing)
        return ranked if is_only_baseline or not writing else writing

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
        return self.filter.keeps_kind(kind) and all(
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


def _all_that_is_shown(standing: Standing) -> Hashable:
    """Return the key by which tokenizers are folded into one row.

    Equal token counts are not enough: one tokenizer may lose text, and a measure may use the vocabulary's size.
    """
    counts = tuple(
        cell and (cell.result.tokens, cell.result.oov_chars, cell.result.lossless_documents) for cell in standing.cells
    )
    return counts, tuple(standing.values), standing.fairness, bool(standing.damaged), standing.tokenizer.is_unofficial
