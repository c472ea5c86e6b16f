"""Show where several tokenizers cut one text: python examples/compare.py "Your text" """

import sys

from tokenizers_registry import load

text = sys.argv[1] if sys.argv[1:] else "Unhappily, 1234567 naïve cafés 🦜"
for name in ("llama-3", "llama-4", "mistral-v3"):
    result = load(name).tokenize(text)
    print(f"{name:12}{len(result):3} tokens  {'|'.join(segment.text for segment in result.segments)}")
