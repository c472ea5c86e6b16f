"""Read `wide.txt`, the list of the slow tests that `make test` leaves to CI."""

from pathlib import Path

FOLDER = Path(__file__).parent


def listed_as_wide():
    """Return the listed tests, each as the path of its file and its name."""
    listed = set()
    for line in (FOLDER / "wide.txt").read_text().splitlines():
        if line.endswith(".py") and not line.startswith("#"):
            path = FOLDER / line
        elif line.startswith(" "):
            listed.add((path, line.strip()))
    return listed
