"""Find the faults in how a chat template fits its tokenizer."""

import re
from collections.abc import Iterator

from tokenizers_registry import Token
from tokenizers_registry.chat import Template
from tokenizers_registry.errors import quoted
from tokenizers_registry.notices import Notice, first_few, in_words

from ...comparison import sample_chats
from ..finding import Finding
from .subject import NotCheckedError, Subject

CONTROL = re.compile(r"<[|｜][^<>\s]+>|<[^<>\s]+[|｜]>|</?s>|<[be]os>|<(?:start|end)_of_\w+>")
"""Matches spellings that only control tokens have, such as `<|im_end|>`."""
_MARKER = re.compile(r"<[^<>\s]+>|\[/?[A-Z_]+\]")
"""Matches markers such as `<think>` and `[INST]`, which are tokens in some models and plain text in others."""
_ZEPHYR_ROLES = {"<|system|>", "<|user|>", "<|assistant|>"}
"""Zephyr, TinyLlama and Tulu were trained with all of these as plain text."""


def template_fails(subject: Subject) -> Iterator[Finding]:
    if subject.has_template and not subject.prompts:
        message = Notice("The chat template lays out none of the usual chats, not even one message.", subject.refusal)
        yield Finding("template_fails", "warning", message, where=[subject.template_file])


def template_token_split(subject: Subject) -> Iterator[Finding]:
    subject.need_template()
    if split := _split_markers(subject):
        pieces = [subject.tokenizer.piece(id) for id in subject.tokenizer.encode(split[0])]
        yield Finding(
            "template_token_split",
            "error",
            f"The chat template writes {first_few(split, 5)}, which the vocabulary does not hold as one token: "
            f"{split[0]} becomes {first_few(list(map(quoted, pieces)), 8, ' ')}. The model gets text in place of its "
            "control token, so it cannot tell where a turn starts or ends. Use the model's own template, or add the "
            "token as a special one and train its embedding.",
            len(split),
            [subject.template_file],
        )


def _split_markers(subject: Subject) -> list[str]:
    """Return the control tokens in the sample prompts that do not encode to one token."""
    tokenizer, engine = subject.tokenizer, subject.engine
    written = dict.fromkeys(marker for prompt in subject.prompts for marker in _MARKER.findall(prompt.text))
    whole = {token.piece for prompt in subject.prompts for token in prompt.tokens}

    def is_split(marker: str) -> bool:
        pieces = whole.union(map(tokenizer.piece, tokenizer.encode(marker)))
        return not any(marker.replace("▁", " ") in piece.replace("▁", " ") for piece in pieces)

    split = list(filter(is_split, written))
    by_design = _ZEPHYR_ROLES if {"<|user|>", "<|assistant|>"} <= set(split) else set()
    sure = {marker for marker in split if CONTROL.fullmatch(marker) and marker not in by_design}
    # Any other marker is a fault only if the vocabulary has an entry for it, which encoding fails to produce.
    return [marker for marker in split if marker in sure or engine.has_entry(marker)]


def stop_token(subject: Subject) -> Iterator[Finding]:
    """Check that the model's files say to stop at the token with which the template ends an answer."""
    if not subject.has_template and subject.stops:
        yield from _stops_at_text(subject)
        return
    subject.need_template()
    declared, ends = subject.declared, _turn_ends(subject)
    said = dict(subject.stops)
    if "eos" in declared.roles:
        said.setdefault(declared.roles_file, (declared.roles["eos"],))
    stopping = [file for file, ids in said.items() if set(ids).intersection(ends)]
    if not stopping and (not said or declared.problem or not (subject.stops or subject.files.is_whole)):
        raise subject.lacking("generation_config.json")
    first, end = next(iter(said)), subject.named(ends[0])
    if first in stopping:
        return

    def evidence(files: list[str]) -> str:
        agreeing: dict[str, list[str]] = {}
        for file in files:
            agreeing.setdefault(in_words([*map(subject.named, said[file])] or ["no token"], "or"), []).append(file)
        return in_words([f"{in_words(who)} {'stop' if who[1:] else 'stops'} at {at}" for at, who in agreeing.items()])

    if subject.tokenizer.format == "gguf":
        fix = f"Set tokenizer.ggml.eot_token_id to {ends[0]}, or correct the original's eos_token and convert it again."
    else:
        fix = f"Add the id {ends[0]} to eos_token_id in generation_config.json"
        fix += "." if stopping else ", and make it the eos_token of tokenizer_config.json."
    opening = f"The chat template ends the assistant's turn with {end}, but"
    if stopping:
        effect = f"vLLM also reads the eos_token, but transformers' generate() reads only {first} and never stops."
    elif declared.implied_stops.intersection(ends):
        effect = "llama.cpp recognises the token by its spelling, but a program that reads only the header never stops."
    else:
        effect = "The model never stops: it writes on until it reaches the limit."
        effect = effect if subject.stops else f"No generation_config.json names another. {effect}"
        yield Finding("stop_token", "error", f"{opening} {evidence(list(said))}. {effect} {fix}", where=list(said))
        return
    yield Finding("stop_token_unlisted", "warning", f"{opening} {evidence([first])}. {effect} {fix}", where=[first])


def _stops_at_text(subject: Subject) -> Iterator[Finding]:
    """Check that a model with no chat template stops at its end token, and not at an ordinary piece of text."""
    (file, ids), eos = next(iter(subject.stops.items())), subject.declared.roles.get("eos")
    if eos is None or eos in ids:
        return
    pieces = [subject.tokenizer.piece(id) for id in ids if 0 <= id < subject.engine.size]
    if ids and subject.engine.special_ids.isdisjoint(ids) and not any(map(_MARKER.fullmatch, pieces)):
        yield Finding(
            "stop_token",
            "error",
            f"{file} stops at {in_words(list(map(subject.named, ids)), 'or')}, which is not a control token, but texts "
            f"end with {subject.named(eos)}. The model breaks off at ordinary text, and writes on past its real end. "
            f"Set eos_token_id to {eos} in {file}.",
            where=[file],
        )


def _turn_ends(subject: Subject) -> list[int]:
    """Return the control tokens that follow a reply. If a format writes none, take those that open the next turn."""
    for chat in (sample_chats.FINISHED, sample_chats.TWO_TURNS):
        prompt = subject.prompt(chat)
        if prompt is None or (start := prompt.text.rfind(sample_chats.REPLY)) < 0:
            continue
        start += len(sample_chats.REPLY)
        end = start + len(prompt.text[start:].partition(sample_chats.NEXT_QUESTION)[0])
        after = [token for token in prompt.tokens if start < (token.end or 0) and (token.start or 0) < end]
        if ends := [token.id for token in after if is_control(subject, token)]:
            return ends
        if CONTROL.match(prompt.text[start:end].lstrip()):
            break
    raise NotCheckedError("the chat template writes no control token after a reply")


def is_control(subject: Subject, token: Token) -> bool:
    is_special = token.id in subject.engine.special_ids and token.id != subject.engine.unknown_id
    return is_special or bool(_MARKER.fullmatch(token.piece.strip()))


def double_bos(subject: Subject) -> Iterator[Finding]:
    """Check whether a prompt can start with the beginning-of-sequence token twice."""
    first, *rest = subject.engine.layout(1, True)
    prompt = subject.prompt(sample_chats.ONE_MESSAGE)
    opening = [] if prompt is None else prompt.ids[:2]
    if first.id is not None and rest[0].id == first.id:
        cause, fix = f"The tokenizer puts {subject.named(first.id)} twice before every text.", "Take one out."
    elif opening == [subject.declared.roles.get("bos", first.id)] * 2:
        cause, fix = f"The chat template starts with {subject.named(opening[0])} twice.", "Take one out."
    elif opening[:1] == [first.id] and not _has_bos_from_llama_cpp(subject, opening[0]):
        cause = (
            f"The chat template starts with {subject.named(opening[0])}, and the tokenizer adds it too, so a prompt "
            "that is rendered and then encoded has it twice."
        )
        fix = "Encode a rendered prompt with add_special_tokens=False."
    else:
        return
    message = f"{cause} The model was not trained on that, and answers worse. {fix}"
    yield Finding(
        "double_bos", "warning", message, where=list(dict.fromkeys([subject.main_file, subject.template_file]))
    )


def _has_bos_from_llama_cpp(subject: Subject, bos: int) -> bool:
    """Tell whether a prompt's BOS is the one that llama.cpp puts before a GGUF template which writes none."""
    chat, names = subject.tokenizer.chat, ("bos_token", subject.tokenizer.piece(bos))
    if subject.tokenizer.format != "gguf" or not isinstance(chat, Template):
        return False
    return not any(name in source for source in chat.sources.values() for name in names)
