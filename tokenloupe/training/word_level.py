"""Convert a trained word dictionary to a WordLevel `tokenizer.json`, which transformers loads."""

import json

_WHITE_SPACE = r"[\s\x1c-\x1f]+"
"""Python's white space, at which the dictionary splits. The library's `\\s` lacks the four separators."""


def as_word_level(dictionary: str) -> str:
    """Convert the dictionary with the same ids. `<bos>`, `<eos>` and `<unk>` get more brackets if a word holds them."""
    from tokenizers import Regex, Tokenizer, models, pre_tokenizers, processors

    fields = json.loads(dictionary)
    special_ids, words = fields["special_ids"], fields["tokens"]
    vocabulary = {word: id for id, word in enumerate(words, max(special_ids.values()) + 1)}
    names = {}
    for role, id in special_ids.items():
        name = f"<{role}>"
        while any(name in word for word in words):
            name = f"<{name}>"
        names[role], vocabulary[name] = name, id

    tokenizer = Tokenizer(models.WordLevel(vocabulary, unk_token=names["unk"]))
    tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(_WHITE_SPACE), "removed")
    tokenizer.add_special_tokens(list(names.values()))
    bos, eos = names["bos"], names["eos"]
    tokenizer.post_processor = processors.TemplateProcessing(
        single=f"{bos} $A {eos}",
        pair=f"{bos} $A {eos} {bos}:1 $B:1 {eos}:1",
        special_tokens=[(bos, vocabulary[bos]), (eos, vocabulary[eos])],
    )
    return str(tokenizer.to_str(pretty=True))
