"""The Leaderboard's calls."""

from . import costs, evidence, measuring, table
