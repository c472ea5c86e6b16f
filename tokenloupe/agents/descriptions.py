"""The words that describe each MCP tool, each HTTP route and their arguments."""

from collections.abc import Collection

_TOOLS = {
    "count": "Count the tokens of a text or a chat request, with a row for each tokenizer. Read each row's notices.",
    "cost": "Find what a text or a chat request costs in dollars on several models, and whether it fits each.",
    "compare": "Compare the tokens of several texts, or of the same JSON data as JSON, YAML, TOON and CSV.",
    "cut": "Shorten a text or a chat request until it has at most n tokens.",
    "tokenize": "Cut a text into tokens, to see their ids and pieces. For their number alone, use count.",
    "decode": "Turn token ids back into text.",
    "prefix": "Find why a prefix cache misses: how many tokens two prompts start with in common, and where they part.",
    "leaderboard": "Rank tokenizers by how few tokens they need on measured corpora, best first.",
}

_ARGUMENTS = {
    "text": "The text as it is, or with chat the JSON of a request to OpenAI, Anthropic, Gemini or Bedrock.",
    "tokenizer": "A tokenizer or a model, such as gpt-4o, llama-3 or qwen3, or a Hub id.",
    "tokenizers": "Up to 16 tokenizers or models, such as gpt-4o, llama-3 or qwen3, or Hub ids.",
    "chat": "The input is the JSON of a request. Work on its prompt, by default for the request's own model.",
    "finished": "With chat, the conversation ends with its reply, so no prompt for one is added.",
    "paths": "Files or folders to count in place of text. A folder stands for the files that git lists in it.",
    "path": "A file to cut in place of text.",
    "exclude": "With paths, patterns of what to leave out, as in a .gitignore, such as *.lock or tests/.",
    "depth": "With paths, also give the subtotal of each folder, down to so many levels.",
    "limit": "The most items in each list of the answer. By default, lists are shortened to keep the answer small.",
    "offset": "How many tokens to pass over before the first that is listed.",
    "n": "The most tokens to keep, such as 8000 or 8k. The answer holds all of them.",
    "context": "With chat, the context size that must hold the prompt and the request's own limit for the reply.",
    "all_turns": "Check every turn of one conversation, and not just the last 8. It is slow for hundreds of turns.",
    "tail": "Keep the end of the text, not its start.",
    "ids": "The token ids.",
    "reply": "The number of tokens in each reply.",
    "times": "The number of requests, such as 100000 or 100k. By default, one.",
    "prices": "Your own prices by model: dollars for a million input tokens, or a pair for input and reply tokens.",
    "texts": "Two or more texts. Each is compared with the first.",
    "formats": "In place of texts, JSON whose data is to be compared in several formats.",
    "first": "The earlier prompt, or with chat the JSON of a request.",
    "second": "The later prompt. Without it, each turn of the first conversation is compared with the next.",
    "corpora": "Built-in corpora, such as flores/tha_Thai or code/python. Without them, web text in four languages.",
    "measure": "What to rank by, such as b_tokens/g_bytes, char/token, relative or premium. A list gives several.",
    "search": "Keep the tokenizers whose name, models or organization match.",
    "baseline": "The tokenizer or model that the measure relative and a mix are divided by. Without it, o200k_base.",
    "weights": "A weight for each corpus, such as [70, 30], to rank by the tokens of a text mixed in those shares.",
    "kind": "Keep the tokenizers of chat, base or encoder models.",
    "intervals": "With the measure relative, add 95% intervals. Every document is counted again, which takes time.",
    "latex": "Add the field latex, which is the table for a paper.",
    # These arguments have a more specific meaning in one tool.
    "count.chat": "The input is the JSON of a request. Count the model's prompt, and what each of its tools costs.",
    "cut.chat": "The input is a request's JSON. Drop its oldest turns, and then its oldest tool calls.",
    "cost.tokenizers": "Up to 16 models, named as their APIs name them. By default, a short list of current ones.",
    "cost.paths": "Files or folders that together are the input of one request, in place of text.",
    "compare.paths": "Two or more files to compare in place of texts.",
    "leaderboard.tokenizers": "Keep these tokenizers or models alone.",
}


def summary(tool: str, arguments: Collection[str]) -> str:
    takes_files = "path" in arguments or "paths" in arguments
    return _TOOLS[tool] + (" Give a file by its path, and not by its text." if takes_files else "")


def about(tool: str, argument: str) -> str:
    return _ARGUMENTS.get(f"{tool}.{argument}") or _ARGUMENTS[argument]


def docstring(tool: str, arguments: Collection[str]) -> str:
    """Write the docstring from which Gradio documents an HTTP route."""
    lines = (f"    {name}: {about(tool, name)}" for name in arguments)
    return "\n".join([summary(tool, arguments), "", "Args:", *lines])
