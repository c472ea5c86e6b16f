"""Benchmarks that time the app beside a baseline. Run one from the root, as `python -m benchmarks.playground`."""
