from tests.wide import listed_as_wide


def test_every_test_that_is_left_to_ci_still_exists():
    """A renamed test would otherwise slip back into the default run, and slow it down unnoticed."""
    listed = listed_as_wide()
    assert listed
    assert [name for path, name in listed if f"def {name.partition('[')[0]}(" not in path.read_text()] == []
