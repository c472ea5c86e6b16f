"""Sort a request's other keys into switches, which a chat format may read, and keys that never reach the prompt."""

from typing import Any

from ..errors import UserError, nearest, quoted
from .base import LeftOut, Uncounted
from .plain_data import an_object, parsed

_FREE_KEYS = frozenset(
    """
    model temperature top_p top_k min_p typical_p n best_of seed random_seed stop stop_token_ids ignore_eos
    max_tokens max_completion_tokens max_new_tokens min_tokens frequency_penalty presence_penalty repetition_penalty
    repeat_penalty length_penalty logit_bias logprobs top_logprobs echo stream stream_options parallel_tool_calls
    user safety_identifier metadata store service_tier prompt_cache_key prompt_cache_retention timeout extra_headers
    skip_special_tokens stop_sequences max_output_tokens options keep_alive prompt_cache_options moderation prediction
    extra_query
    """.split()  # noqa: SIM905
)
"""These keys control sampling or billing, and never reach the prompt."""
_DEFAULTS = [
    ("tool_choice", "auto"),
    ("response_format", {"type": "text"}),
    ("modalities", ["text"]),
    ("safe_prompt", False),
    ("continue_final_message", False),
]
THINKING = ("enable_thinking", "thinking")
"""Formats know the switch for thinking by either of these names."""
_USUAL = frozenset({*THINKING, "reasoning", "reasoning_effort", "tool_choice", "verbosity"})
_NOT_SWITCHES = frozenset({"messages", "conversations", "tools", "chat_template", "return_assistant_tokens_mask"})
_WHY_NOT_COUNTED = {
    "response_format": "This model does not publish how it is laid out, and a server may add it to the prompt.",
    "safe_prompt": "Mistral's server adds a system prompt for it.",
    **dict.fromkeys(("image", "images", "videos", "audios"), "Only an image inside a message can be counted."),
    **dict.fromkeys(
        ("previous_response_id", "conversation", "prompt", "cachedContent"),
        "It stands for text that the provider keeps, so the real count is higher.",
    ),
}


def read_switches(keys: dict[str, Any]) -> tuple[dict[str, Any], frozenset[str]]:
    """Return a request's switches, and the names of those that may hold text for the model."""
    own = settings_in(keys.pop("chat_template_kwargs", {}), "chat_template_kwargs")
    top = {key: value for key, value in keys.items() if key not in _FREE_KEYS and (key, value) not in _DEFAULTS}
    if isinstance(thinking := top.get("thinking"), dict) and "type" in thinking:  # As Anthropic and DeepSeek write it.
        is_on = thinking["type"] != "disabled"
        top = {"enable_thinking": is_on} | top | {"thinking": is_on}
    switches = {key: value for key, value in (top | own).items() if value not in ([], {})}
    if not switches.get("continue_final_message"):
        switches.pop("continue_final_message", None)
    if taken := sorted(switches.keys() & _NOT_SWITCHES):
        raise UserError(f"The request has {quoted(taken[0])}, which cannot be laid out. Remove it.")
    holding_text = {key for key, value in switches.items() if key in top or isinstance(value, list)}
    return switches, frozenset(holding_text - _USUAL)


def reply_limit(keys: dict[str, Any]) -> int:
    """Return the most tokens that a request allows for its reply, or 0 if it sets no limit."""
    limits = (keys.get(key) for key in ("max_completion_tokens", "max_tokens", "max_output_tokens", "max_new_tokens"))
    return next((int(limit) for limit in limits if isinstance(limit, int | float) and 0 < limit < 2**53), 0)


def settings_in(value: object, name: str) -> dict[str, Any]:
    return an_object(parsed(value) if isinstance(value, str) else value, f'"{name}"')


def not_counted(key: str, is_hosted: bool) -> str:
    """Return the notice for a key that may hold text for the model, but that the format ignores.

    Hosted models are given a response format as text, whereas most servers of open models only enforce it.
    """
    why = _WHY_NOT_COUNTED.get(key) or nearest(key, sorted(_FREE_KEYS | _USUAL | {"tools"})).strip()
    what = f"request's {quoted(key)}"
    kind = Uncounted if key in _WHY_NOT_COUNTED and (is_hosted or key != "response_format") else LeftOut
    return kind(f"The {what} is not counted. {why or 'The chat format makes no use of it.'}", f"the {what}")
