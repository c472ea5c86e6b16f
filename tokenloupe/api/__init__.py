"""One function for each command. The Python API is these functions, and other interfaces call their `run`."""
