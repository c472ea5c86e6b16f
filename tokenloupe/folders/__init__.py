"""List the files below a folder, except those that git ignores."""

from .git import GitError, is_ignored_by_git, listed_by_git
from .globs import Glob, is_matched
from .walk import files_below
