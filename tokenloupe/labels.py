"""The labels that go with a count which is not the publisher's own. A JSON row has each one that applies as true."""

from collections.abc import Mapping

LABELS = {
    "unofficial": "It is counted by a reconstruction of the tokenizer, because the maker does not publish it.",
    "assumed": "The maker has not said which tokenizer this model has, so the latest of its family is used.",
    "estimate": "The maker does not publish how a request is laid out for the model.",
    "at_least": "A part of the request could not be counted, so the true count is higher.",
}


def labels_in_words(row: Mapping[str, object]) -> str:
    """Name the labels that a row has.

    >>> labels_in_words({"tokens": 7, "assumed": True, "unofficial": True})
    'unofficial, assumed'
    """
    return ", ".join(label.replace("_", " ") for label in LABELS if row.get(label))


def labelled(name: str, row: Mapping[str, object]) -> str:
    """Write a name, followed by the labels that its row has.

    >>> labelled("claude-3", {"unofficial": True}), labelled("llama-3", {})
    ('claude-3 (unofficial)', 'llama-3')
    """
    return f"{name} ({labels})" if (labels := labels_in_words(row)) else name


def explained(name: str, labels: Mapping[str, bool]) -> list[str]:
    """Return a notice for each of a tokenizer's labels, for output that has no room for the labels themselves."""
    return [f"The count under {name} is {label}. {LABELS[label]}" for label in labels]
