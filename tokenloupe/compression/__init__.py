"""Corpora, measuring, stored results and ranking. The method is in `compression/README.md`."""
