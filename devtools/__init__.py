"""Tools for working on the project. Run them from its root: `python -m devtools.rehearse`."""
