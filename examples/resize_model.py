"""Give a model the tokens that `tokenloupe extend` added. Each new row starts as the mean of its old pieces' rows.

python examples/resize_model.py MODEL EXTENDED_FOLDER OUTPUT_FOLDER

It needs torch, and transformers 4 or 5. The model must then be trained further before the new tokens help.
"""

import json
import shutil
import sys
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

name, extended, output = sys.argv[1:]
model = AutoModelForCausalLM.from_pretrained(name, dtype="auto")
tokenizer = AutoTokenizer.from_pretrained(extended)
new_tokens = json.loads(Path(extended, "new_tokens.json").read_bytes())

old_rows = model.get_input_embeddings().num_embeddings
if (unlisted := new_tokens[0]["id"] - old_rows) > 0:
    print(f"{name} lacks rows for {unlisted:,} of the base's own ids, which start at random. Is it the base's model?")

# A model that has an earlier round of the new tokens keeps what it has learnt for those.
try:
    own_ids = len(AutoTokenizer.from_pretrained(name))
except Exception:
    print(f"{name} has no tokenizer that loads, so all of the listed tokens are taken to be new to it.")
    own_ids = 0
if own_ids < len(tokenizer):
    new_tokens = [token for token in new_tokens if token["id"] >= min(own_ids, old_rows)]

# Many models have spare rows beyond their last id. Those are set below too, and the matrix never shrinks.
if len(tokenizer) > old_rows:
    model.resize_token_embeddings(len(tokenizer), mean_resizing=False)

head = model.get_output_embeddings()
with torch.no_grad():
    for rows in (model.get_input_embeddings().weight, head.weight, head.bias):
        for token in new_tokens if rows is not None else []:
            rows[token["id"]] = rows[token["from"]].float().mean(0)

# The files are copied. `save_pretrained` would lose tokenizer.model, and name a class that transformers 4 lacks.
model.save_pretrained(output)
for file in Path(extended).iterdir():
    if file.name.startswith(("tokenizer", "chat_template", "new_tokens")) and not Path(output).samefile(extended):
        shutil.copyfile(file, Path(output, file.name))
print(f"Wrote {output}, with {len(new_tokens):,} new rows.")

# Beside some models' config.json, AutoTokenizer takes the model's own class, which ignores a changed split pattern.
sample = "".join(token["piece"] for token in new_tokens)
if AutoTokenizer.from_pretrained(output).encode(sample) != tokenizer.encode(sample):
    print(f"AutoTokenizer gives other ids from {output}. Load the tokenizer from {extended} instead.")
