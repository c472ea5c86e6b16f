"""Find the faults in how a chat template opens and ends the assistant's turn, which spoil every training example."""

from collections.abc import Iterator

from rapidfuzz.distance import Prefix

from ...comparison.sample_chats import FINISHED, NEXT_QUESTION, ONE_MESSAGE, QUESTION, REPLY, TWO_TURNS, Chat
from ..finding import Finding
from .subject import NotCheckedError, Subject
from .template import CONTROL, is_control

_ONLY_ASKED = Chat("one message, unprompted", ONE_MESSAGE.request | {"add_generation_prompt": False})
_PROMPTED_AGAIN = Chat("a finished exchange, prompted", FINISHED.request | {"add_generation_prompt": True})


def end_not_trained(subject: Subject) -> Iterator[Finding]:
    """Check that a finished conversation has an end token after its last answer, and that the mask includes it."""
    subject.need_template()
    prompt = subject.prompt(FINISHED)
    if prompt is None or REPLY not in prompt.text:
        raise NotCheckedError("the chat template does not lay out a finished conversation")
    end = prompt.text.rindex(REPLY) + len(REPLY)
    after = zip(prompt.tokens, prompt.assistant_mask or (), strict=True)
    ends = [(token, is_trained) for token, is_trained in after if (token.end or 0) > end and is_control(subject, token)]
    if any(is_trained for _, is_trained in ends) or (not ends and CONTROL.search(prompt.text, end)):
        return  # `template_token_split` reports an end token that falls apart.
    if ends:
        cause = f"The chat template leaves {subject.named(ends[0][0].id)} outside its {{% generation %}} block"
        effect = "so with assistant_only_loss the model does not learn to stop. Move it inside the block."
    else:
        cause = "The chat template writes no end token after the last answer"
        effect = (
            "and TRL adds none to a conversation, so the model does not learn to stop. Train with a template that "
            "writes one, or with a trainer that adds its own, as LLaMA-Factory and ms-swift do."
        )
    # A template that serves well is no fault of a model, until someone trains on conversations with it.
    is_error = bool(ends) or subject.is_for_training
    yield Finding(
        "end_not_trained", "error" if is_error else "warning", f"{cause}, {effect}", where=[subject.template_file]
    )


def generation_prompt(subject: Subject) -> Iterator[Finding]:
    """Check that `add_generation_prompt` decides whether the assistant's header is written.

    Some formats need no such switch, because what ends the user's turn also opens the answer, as `[/INST]` does.
    """
    subject.need_template()

    def between(chat: Chat, start: str, end: str = "\0") -> str | None:
        prompt = subject.prompt(chat)
        return prompt.text.rpartition(start)[2].partition(end)[0].strip() if prompt and start in prompt.text else None

    opening, header = between(ONE_MESSAGE, QUESTION), between(TWO_TURNS, QUESTION, REPLY)
    closing, before_question = between(FINISHED, REPLY), between(TWO_TURNS, REPLY, NEXT_QUESTION)
    if opening is None or header is None or closing is None or before_question is None:
        raise NotCheckedError("the chat template does not lay out a conversation of several turns")
    if opening != between(_ONLY_ASKED, QUESTION) or closing != between(_PROMPTED_AGAIN, REPLY):
        return
    added = closing[Prefix.similarity(closing, before_question) :]
    if added and opening.endswith(added):
        message = (
            "The chat template writes the assistant's header even with add_generation_prompt=False, so every training "
            "example ends with a second, empty answer. Write the header only {% if add_generation_prompt %}."
        )
    elif header != before_question and header.startswith(opening) and (missing := header[len(opening) :].strip()):
        message = (
            f"The chat template starts each answer with {missing!r}, but does not write that for "
            "add_generation_prompt=True, so the model may go on as the user. End the template with that header, "
            "inside {% if add_generation_prompt %}."
        )
    else:
        return
    yield Finding("generation_prompt", "error", message, where=[subject.template_file])
