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
_LABELS = ("answer", "solution")
"""A text with one of these names beside a conversation is what a reward checks, and not the conversation's reply."""
ANSWERS = frozenset([*_REPLIES, *(name for pair in PAIRS for name in pair)])


def usual(name: str) -> str:
    """Normalise a field's name to the trainers' spelling, since people write `Instruction` or add a space."""
    return name if name in ("systemInstruction", "toolConfig") else name.strip().lower()


def is_reply(field: Field) -> bool:
    """Tell whether a field's name marks an answer, or the message in a logged response of Chat Completions."""
    return field[-2:] == ("choices", "message") or not ANSWERS.isdisjoint(map(usual, field[-1:]))


def example_fields(
    names: Collection[str], conversations: Sequence[Field], answered: Collection[Field] = ()
) -> list[Field]:
    """Return the prompt's field, if any, and then the answers' fields. Return none if the records are not examples.

    `names` are the fields at the top of the records, and `conversations` those that hold messages, however deep.
    `answered` are the conversations that end with the assistant's turn, and so need no reply from another field.

    >>> example_fields(["id", "instruction", "input", "output"], [])
    [('instruction',), ('output',)]
    >>> example_fields(["input", "preferred_output", "non_preferred_output"], [("input", "messages")])
    [('input', 'messages'), ('preferred_output',), ('non_preferred_output',)]
    """
    own = {usual(name): (name,) for name in sorted(names, key=lambda name: (name == usual(name), name))}
    logged = [field for field in conversations if is_reply(field)]
    chats = [field for field in conversations if field not in logged]
    prompts = chats if len(chats) == 1 else [own[name] for name in _PROMPTS if name in own][:1]
    for pair in PAIRS:
        if all(name in own for name in pair) and (prompts or pair[1:]):
            return [*prompts, *(own[name] for name in pair)]
    if len(chats) == len(logged) == 1 and not any(usual(logged[0][-1]) in pair for pair in PAIRS):
        return [*chats, *logged]
    replies = [name for name in _REPLIES if name in own]
    if chats:
        is_open = not any(chat in answered for chat in chats)
        replies = [name for name in replies if name == "completion" or (is_open and name not in _LABELS)]
    if prompts and replies:
        return [*prompts, own[replies[0]]]
    return list(conversations) if len(conversations) == 1 else []
