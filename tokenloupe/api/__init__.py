"""One function for each command. The Python API is these functions, and every other interface calls their `run`.

Each function imports what it needs when it runs, so that no command waits for another's libraries.
"""
