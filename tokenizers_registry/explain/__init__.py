"""Why a text was cut where it was. Each algorithm is replayed from the tokenizer's tables, as in a textbook."""
