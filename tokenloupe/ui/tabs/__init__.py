"""The calls behind each tab. Importing a module registers its calls."""

from . import inspector, leaderboard, library, own_corpus, playground, survey, train, vocabulary

NAMES = ["playground", "leaderboard", "vocabulary", "train"]

__all__ = ["NAMES", "inspector", "leaderboard", "library", "own_corpus", "playground", "survey", "train", "vocabulary"]
