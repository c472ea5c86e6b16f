"""Find the fields that make up a training example, by the names that TRL, LLaMA-Factory and ms-swift use."""

from collections.abc import Collection, Sequence

from ..corpus_file import Field

PAIRS = [
    ("chosen", "rejected"),
    ("chosen_messages", "rejected_messages"),
    ("preferred_output", "non_preferred_output"),
    ("rejected_response",),
    ("rejected_messages",),
]
"""The fields that hold a preference pair's answers. In ms-swift, the chosen answer is the conversation's last turn."""
_PROMPTS = ("instruction", "prompt", "query", "question", "problem", "input")
_REPLIES = ("completion", "output", "response", "answer", "solution")
ANSWERS = frozenset([*_REPLIES, *(name for pair in PAIRS for name in pair)])


def usual(name: str) -> str:
    """Normalise a field's name to the trainers' spelling, since people write `Instruction` or add a space."""
    return name if name == "systemInstruction" else name.strip().lower()


def example_fields(names: Collection[str], conversations: Sequence[Field]) -> list[Field]:
    """Return the prompt's field, if any, and then the answers' fields. Return none if the records are not examples.

    `names` are the fields at the top of the records, and `conversations` those that hold messages, however deep.

    >>> example_fields(["id", "instruction", "input", "output"], [])
    [('instruction',), ('output',)]
    >>> example_fields(["input", "preferred_output", "non_preferred_output"], [("input", "messages")])
    [('input', 'messages'), ('preferred_output',), ('non_preferred_output',)]
    """
    own = {usual(name): (name,) for name in sorted(names, key=lambda name: (name == usual(name), name))}
    chats = [field for field in conversations if not ANSWERS.intersection(map(usual, field[-1:]))]
    prompts = chats if len(chats) == 1 else [own[name] for name in _PROMPTS if name in own][:1]
    for pair in PAIRS:
        if all(name in own for name in pair) and (prompts or pair[1:]):
            return [*prompts, *(own[name] for name in pair)]
    # A string beside a whole conversation is a label, such as the `answer` that a reward checks.
    replies = [name for name in _REPLIES if name in own and (name == "completion" or not chats)]
    if prompts and replies:
        return [*prompts, own[replies[0]]]
    return list(conversations) if len(conversations) == 1 else []
