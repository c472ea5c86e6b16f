"""Models' names as APIs spell them, and closed models whose tokenizer is assumed."""

import re
import warnings

import pytest
from genai_prices.data_snapshot import get_snapshot

import tokenloupe
from tests import needs
from tokenizers_registry import UnknownNameError, load
from tokenizers_registry.errors import DownloadError
from tokenizers_registry.sources import BEST_KNOWN, entry_for, resolve
from tokenizers_registry.sources.model_names import match_model
from tokenloupe.pricing import CURRENT_MODELS, price_of

SAME_AS = {
    "GPT-5": ["openai/gpt-5", "azure/gpt-5-mini", "openai:gpt-5", "openrouter/openai/gpt-5.2:batch", "openai.gpt-5.4"],
    "GPT-4.1": ["gpt-4-1", "gpt-4-1-mini"],
    "GPT-4": ["openai/gpt-4-1106-preview", "gpt-4-0613"],
    "gpt-oss-20b": ["openai.gpt-oss-20b-1:0", "groq/openai/gpt-oss-20b", "openai/gpt-oss-20b:free"],
    "Claude Sonnet 4.5": [
        *("claude-sonnet-4-5-20250929", "anthropic/claude-sonnet-4.5", "Sonnet 4.5", "claude-sonnet-4-5@20250929"),
        *("us.anthropic.claude-sonnet-4-5-20250929-v1:0", "claude-sonnet-4-5[1m]"),
        "arn:aws:bedrock:us-east-1:1:inference-profile/us.anthropic.claude-sonnet-4-5-20250929-v1:0",
    ],
    "Claude Opus 4": ["claude-opus-4-20250514", "claude-opus-4-0", "claude-4-opus"],
    "Claude 3.5 Haiku": ["claude-3-5-haiku-latest", "anthropic.claude-3-5-haiku-20241022-v1:0"],
    "Claude 3.5 Sonnet": ["claude-3-5-sonnet-v2@20241022"],
    "Claude Opus 4.6": ["global.anthropic.claude-opus-4-6-v1", "anthropic/claude-opus-4.6-fast"],
    "Claude Opus 4.7": ["claude-opus-4-7", "bedrock/eu.anthropic.claude-opus-4-7-v1:0"],
    "Claude Sonnet 5": ["claude-sonnet-5", "vertex_ai/claude-sonnet-5"],
    "Gemini 2.5": [
        *("google/gemini-2.5-pro", "models/gemini-2.5-flash", "gemini/gemini-2.5-flash-image"),
        "projects/mine/locations/us-east5/publishers/google/models/gemini-2.5-pro",
    ],
    "Llama 3.3": [
        *("llama-3.3-70b-versatile", "groq/llama-3.3-70b-versatile", "us.meta.llama3-3-70b-instruct-v1:0"),
        *("together_ai/meta-llama/Llama-3.3-70B-Instruct-Turbo", "accounts/fireworks/models/llama-v3p3-70b-instruct"),
    ],
    "Mistral 7B v0.2": ["mistral.mistral-7b-instruct-v0:2"],
    "DeepSeek-R1": ["deepseek/deepseek-r1", "us.deepseek.r1-v1:0"],
    "GLM-4.7": ["z-ai/glm-4.7"],
}
ASSUMED = {
    "GPT-5": ["gpt-6-astra", "GPT-6", "gpt6", "openai/gpt-6.1-sol", "~openai/gpt-latest", "codex-mini-latest"],
    "Gemini 3.5": ["gemini-4-argon", "Gemini 4", "gemini-3.8-flash", "gemini-flash-latest"],
    "Claude Opus 5": ["claude-opus-5-5", "claude-haiku-5-5", "claude-mythos-5-2", "Claude 6"],
    "Claude Sonnet 5": ["claude-sonnet-5-6", "~anthropic/claude-sonnet-latest"],
    "DeepSeek-V4": ["deepseek-chat"],
}
LEFT_OUT = {
    r"image|banana|tts|transcribe|whisper|gpt-live|genie|moderation|gemini-embedding|ocr": "It writes no text.",
    r"claude-(2|v1)$|gemini-(1\.|pro$|(flash|pro)-1\.5)|gpt-3\.5-0301": "It is retired, and its tokenizer is unknown.",
    r"grok|muse": "Google only hosts it, and its maker publishes no tokenizer for it.",
    r"gemma-3n|deepseek-v4\.1|codestral-2$|mistral-small-2503": "It is an open model, which its Hub id names.",
}


@pytest.mark.parametrize(("names", "is_assumed"), [(SAME_AS, False), (ASSUMED, True)], ids=["known", "assumed"])
def test_a_name_is_taken_as_an_api_spells_it(names, is_assumed):
    for model, specs in names.items():
        expected = match_model(model)
        for spec in specs:
            match = match_model(spec)
            assert (spec, entry_for(spec), match.is_assumed) == (spec, expected.entry, is_assumed)
            assert expected.entry.model_chats.get(match.model) == expected.entry.model_chats.get(expected.model), spec


@pytest.mark.parametrize("provider", ["openai", "anthropic", "google"])
def test_the_main_providers_text_models_resolve(provider):
    (models,) = [listed.models for listed in get_snapshot().providers if listed.id == provider]
    unknown = [model.id for model in models if not entry_for(model.id)]
    assert [name for name in unknown if not any(re.search(pattern, name) for pattern in LEFT_OUT)] == []


def test_the_models_that_are_shown_first_resolve():
    assert [name for name in CURRENT_MODELS if not (entry_for(name) and price_of(name))] == []
    assert len({entry_for(name).name for name in BEST_KNOWN}) == len(BEST_KNOWN)


def test_only_the_newer_model_is_labelled_assumed():
    needs.tokenizer("o200k_base")
    assert [load(name).labels for name in ("gpt-6-astra", "gpt-5")] == [{"assumed": True}, {}]


@pytest.mark.parametrize(("family", "first"), [("gpt", "GPT-5"), ("Claude", "Claude Sonnet 5"), ("llama", "Llama 4")])
def test_a_familys_name_suggests_its_current_models(family, first):
    with pytest.raises(UnknownNameError, match=f"Did you mean {first}"):
        load(family)


@pytest.mark.parametrize(
    "spec",
    [
        *("openai/gpt-oss-20b", "openai/whisper-tiny", "google/gemma-3-27b-it", "microsoft/phi-4", "Xenova/gpt-4o"),
        *("meta-llama/Llama-3.1-8B", "someone/llama-3-8b", "Groq/Llama-3-8B", "meta-llama/llama-3.1-8b@v2"),
    ],
)
def test_a_hub_id_means_only_its_repository(mock_hub, spec):
    with pytest.raises(DownloadError):
        resolve(spec, {})
    assert mock_hub.seen


def test_an_apis_name_that_could_be_a_hub_id_is_looked_for_there_first(mock_hub):
    source = resolve("meta-llama/llama-3.3-70b-instruct", {})
    assert mock_hub.seen
    assert (source.name, source.options["chat"]) == ("llama-3", "llama3.1")
    assert "The Hub did not give" in source.notices[0]


def test_a_shared_vocabulary_is_mentioned_only_with_special_tokens():
    with warnings.catch_warnings(action="error"):
        relative = load("Devstral")
        tokenloupe.count("Hi <s>", "Devstral")
        tokenloupe.decode(tokenloupe.encode("Hi", "Devstral"), "Devstral")
    assert relative.tokenize("Hi").notices == []
    for result in (relative.tokenize("Hi", add_special=True), relative.tokenize_ids([1])):
        assert "Devstral shares the vocabulary of mistral-tekken" in result.notices[0]
    with pytest.warns(UserWarning, match="own special tokens"):
        tokenloupe.decode([1], "Devstral")
