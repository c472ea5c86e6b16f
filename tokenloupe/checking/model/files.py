"""Find the faults in what a tokenizer's files declare."""

from collections.abc import Iterator

from tokenizers_registry.formats import STORED_LIMITS

from ..finding import Finding
from .subject import NotCheckedError, Subject

_EFFECTS = {
    "truncation": "silently cuts long texts short",
    "padding": "pads texts, which then count as longer than they are",
    "dropout": "gives other ids at random each time",
}


def ids_beyond_embeddings(subject: Subject) -> Iterator[Finding]:
    is_gguf = subject.tokenizer.format == "gguf"
    if subject.rows is None:
        raise (
            NotCheckedError("the header has no vocab_size") if is_gguf else subject.lacking("vocab_size in config.json")
        )
    rows, file = subject.rows
    engine = subject.engine
    beyond = [id for id in range(max(rows, 0), engine.size) if id in engine.special_ids or engine.piece(id) is not None]
    if beyond:
        first = subject.named(beyond[0]) + (f" and {len(beyond) - 1:,} more" if beyond[1:] else "")
        fix = "Convert the model again" if is_gguf else f"Call model.resize_token_embeddings({engine.size})"
        yield Finding(
            "ids_beyond_embeddings",
            "error",
            f"The model has embeddings for {rows:,} ids according to {file}, but the tokenizer also has {first}. "
            f"Training or generation crashes on a text with such a token. {fix}, or use the model's own tokenizer.",
            len(beyond),
            [file],
        )


def pad_is_eos(subject: Subject) -> Iterator[Finding]:
    roles = subject.declared.roles
    if not roles:
        raise subject.lacking("tokenizer_config.json that names the special tokens")
    if "pad" in roles and roles["pad"] == roles.get("eos"):
        yield Finding(
            "pad_is_eos",
            "warning",
            f"{subject.named(roles['pad'])} is both the pad token and the EOS. A collator that hides padding from the "
            "loss by its id hides every EOS too, so the tuned model does not learn to stop. Before training, set the "
            "pad token to one that never occurs in the texts.",
            where=[subject.declared.roles_file],
        )


def stored_limits(subject: Subject) -> Iterator[Finding]:
    settings = subject.declared.settings
    if stored := [name for name in STORED_LIMITS if settings.get(name, "none") != "none"]:
        causes = [f"{subject.main_file} stores {name} ({settings[name]}), which {_EFFECTS[name]}." for name in stored]
        keys = " and ".join(f'"{name}"' for name in stored)
        yield Finding(
            "stored_limits",
            "warning",
            f"{' '.join(causes)} This affects every program that loads the file with the tokenizers library, "
            f"although tokenloupe switches it off. Set {keys} to null in the file.",
            len(stored),
            [subject.main_file],
        )
