"""Take off what an API or a gateway adds to a model's name, such as a provider, a region or a revision."""

import re
from typing import NamedTuple

_GATEWAYS = (
    "openrouter|azure|azure_ai|bedrock|bedrock/converse|aws|vertex_ai|vertex|gemini|groq|cerebras|together_ai|together"
    r"|fireworks_ai|deepinfra|sambanova|ollama|ollama_chat|accounts/fireworks/models|arn:aws[\w:-]*"
    r"|(?:projects/[\w-]+/locations/[\w-]+/)?publishers/[\w-]+/models"
)
_MAKERS_IN_APIS = "anthropic|deepseek|z-ai|zai|x-ai|xai|minimax|stepfun|mistral|moonshot|cohere|meta"
"""The makers' names that only APIs use. On the Hub, these makers publish under another name or not at all."""
_MAKERS_IN_CAPITALS = "qwen|meta-llama|mistralai|moonshotai|nvidia|allenai|arcee-ai|baidu|deepseek-ai|zai-org"
"""APIs and the Hub both use these names, but only the Hub writes their models with capitals."""
_MAKERS_AS_ON_HUB = "openai|google|microsoft|ibm-granite|models"
"""After one of these, an open model's name is spelled exactly like a repository's or a folder's."""

_PREFIXES = re.compile(
    rf"(?P<gateway>~|(?:(?:{_GATEWAYS})/)+)?"
    rf"(?:(?:(?P<in_apis>{_MAKERS_IN_APIS})|(?P<in_capitals>{_MAKERS_IN_CAPITALS})|{_MAKERS_AS_ON_HUB})/)?"
    r"(?P<model>[^/\\]+?)(?P<route>:(?:free|batch|extended|nitro|floor|online|exacto|beta|thinking))?"
)
_BEDROCK = re.compile(
    r"(?:[a-z-]+\.)?(?P<maker>anthropic|meta|mistral|deepseek|openai|qwen|google|moonshotai|moonshot|minimax|nvidia|zai"
    r"|xai|cohere)\.(?P<model>[a-z].*?)(?:(?:-v\d+|-1)?:0(?::\d+k)?|(?<=-\d)-v\d)?"
)
_HOSTS_ENDING = re.compile(r"-(?:versatile|instant|specdec|maas|8192|32768)$|(?<=-instruct)-turbo$|\[1m\]$")


class ApiName(NamedTuple):
    """A name that may come from an API, taken apart."""

    model: str
    """The model's own name, in lower case."""
    may_be_repository: bool
    """Whether the whole name could also be an open model's id on the Hub."""
    is_spelled_as_api: bool
    """Whether it is written as APIs write it, and not as its maker's repositories are."""
    is_routed: bool
    """Whether it ends in one of OpenRouter's routes, such as `:free`, which would pass for a GGUF file's tag."""


def parse_api_name(name: str) -> ApiName | None:
    """Take a name apart, or return None if it has a prefix that is neither a gateway nor a model's maker.

    >>> names = ["us.meta.llama3-1-8b-instruct-v1:0", "groq/llama-3.3-70b-versatile", "claude-opus-4-1@20250805"]
    >>> [parse_api_name(name).model for name in names]
    ['llama3.1-8b-instruct', 'llama-3.3-70b', 'claude-opus-4.1-20250805']
    >>> parse_api_name("someone/llama-3-8b") is None
    True
    """
    if not (parts := _PREFIXES.fullmatch(name.lower())):
        return None
    is_lower_case = name == name.lower()
    # A gateway may have repositories too, such as Groq/Llama-3-Groq-8B-Tool-Use.
    has_apis_prefix = bool(parts["gateway"] or parts["in_apis"]) and (is_lower_case or name.count("/") > 1)
    may_be_repository = "/" in name and not (has_apis_prefix or parts["route"] or name.endswith("-maas"))
    is_spelled_as_api = not may_be_repository or bool(parts["in_capitals"] and is_lower_case)
    return ApiName(_as_its_maker_writes_it(parts["model"]), may_be_repository, is_spelled_as_api, bool(parts["route"]))


def _as_its_maker_writes_it(model: str) -> str:
    model = re.sub(r"^(?:openai|anthropic|google[\w-]*|groq|bedrock):", "", "-".join(model.split()))
    if on_bedrock := _BEDROCK.fullmatch(model):
        model = on_bedrock["model"]
        if on_bedrock["maker"] == "deepseek":  # Bedrock has deepseek.r1, but meta.llama3.
            model = f"deepseek-{model.removeprefix('deepseek-')}"
    model = re.sub(r"@(?=\d{3,8}$|latest$)", "-", _HOSTS_ENDING.sub("", model)).replace("llama-v", "llama-")
    # Where a name may have no dot, version 3.1 is written 3-1, 3p1 or v3:1.
    return re.sub(r"(?<![\d.])(\d)[-p:](\d)(?![\w.])", r"\1.\2", model)
