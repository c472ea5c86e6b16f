"""The entry point of a Hugging Face Space. `python app.py` does the same as `tokenloupe serve`."""

from tokenloupe.ui import build

demo = build()

if __name__ == "__main__":
    demo.launch()
