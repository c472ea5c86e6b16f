"""Wait for something that another thread or process does, but never for ever."""

import time


def until(condition, seconds=120, pause=time.sleep):
    """Call `condition` until it returns a true value, and return that value. Fail if that takes too long."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, f"The condition did not come true in {seconds} seconds."
        pause(0.05)
    return found
