"""Gather what the checks share: a tokenizer, what its files declare, and the prompts that its template gives."""

from functools import cached_property

from tokenizers_registry import Tokenization, Tokenizer, UserError
from tokenizers_registry.chat import Template
from tokenizers_registry.sources import ModelFiles
from tokenizers_registry.system import WorkerStoppedError

from ...comparison import sample_chats
from ...comparison.pair import shown_token
from ...comparison.sample_chats import Chat


class NotCheckedError(Exception):
    """A check cannot run. The message gives the reason, worded to follow "was not checked:"."""


class Subject:
    """The tokenizer that is being checked, with the facts that several checks need."""

    def __init__(self, tokenizer: Tokenizer, is_for_training: bool = False) -> None:
        self.is_for_training = is_for_training
        """Whether conversations are being checked too, so that the template will lay out training examples."""
        self.tokenizer, self.engine = tokenizer, tokenizer.engine
        self.declared = tokenizer.declarations()
        self.files = ModelFiles(tokenizer.source)
        rows_file = "the GGUF header" if tokenizer.format == "gguf" else "config.json"
        self.rows = None if self.declared.rows is None else (self.declared.rows, rows_file)
        """How many ids the model has embeddings for, and the file that says so."""
        self.has_template = isinstance(tokenizer.chat, Template)
        """Whether chats are laid out by a Jinja template. A publisher's own chat code needs no checking."""
        self.refusal: UserError | None = None
        """The first error that the template raised for a sample chat."""
        self._prompts: dict[str, Tokenization | None] = {}

    def prompt(self, chat: Chat) -> Tokenization | None:
        """Tokenize a sample chat. Return None if there is no template, or if it refuses the chat."""
        if self.has_template and chat.title not in self._prompts:
            try:
                self._prompts[chat.title] = self.tokenizer.tokenize_chat(chat.request)
            except UserError as error:
                self._prompts[chat.title], self.refusal = None, self.refusal or error
                if isinstance(error.__cause__, WorkerStoppedError):  # The other chats would time out too.
                    self._prompts |= {usual.title: None for usual in sample_chats.USUAL}
        return self._prompts.get(chat.title)

    @cached_property
    def stops(self) -> dict[str, tuple[int, ...]]:
        """The ids that end a reply, by file. Once generation_config.json exists, transformers ignores config.json."""
        stops = dict(self.declared.stops)
        if "config.json" in stops and self.files.config("generation_config.json") is not None:
            return {"generation_config.json": stops.get("generation_config.json", ())}
        return stops

    @cached_property
    def prompts(self) -> list[Tokenization]:
        return [prompt for chat in sample_chats.USUAL if (prompt := self.prompt(chat)) is not None]

    def need_template(self) -> None:
        """Raise `NotCheckedError` unless the tokenizer has a chat template that works."""
        if self.tokenizer.chat is None:
            raise NotCheckedError("there is no chat template")
        if not self.has_template:
            raise NotCheckedError("chats are laid out by the publisher's rules, and not by a template")
        if not self.prompts:
            raise NotCheckedError("the chat template fails")

    def lacking(self, what: str) -> NotCheckedError:
        """Make the error for a check that needs a file or setting which is missing."""
        if self.declared.problem:
            return NotCheckedError(f"{what} could not be read. {self.declared.problem.removesuffix('.')}")
        if self.files.is_whole:
            return NotCheckedError(f"there is no {what}")
        return NotCheckedError(f"this copy has no {what}. Give the model's folder or Hub id")

    def named(self, id: int) -> str:
        return shown_token(self.tokenizer, id)

    @property
    def main_file(self) -> str:
        return self.tokenizer.files[0].name

    @property
    def template_file(self) -> str:
        names = [path.name for path in self.tokenizer.files]
        return next((name for name in ("chat_template.jinja", "tokenizer_config.json") if name in names), names[0])
