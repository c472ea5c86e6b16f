"""Word a failure for someone who runs the program on their own machine."""


def explained(error: Exception) -> object:
    from tokenizers_registry import UserError

    if isinstance(error, UserError):
        return error
    if isinstance(error, OSError):
        return f"{error.strerror or error}: {error.filename or ''}. Check the path, its permissions and the disk."
    return f"This is a bug in tokenloupe ({type(error).__name__}: {error}). Set TOKENLOUPE_DEBUG=1 for the traceback."
