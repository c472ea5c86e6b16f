"""Each benchmark times the app beside a baseline in one run. From the root: `python -m benchmarks.playground`."""
