"""The functions that the page calls. Each tab has a module, and `library` holds the calls that all tabs share.

Importing a module registers its calls.
"""

from . import data, leaderboard, library, model_check, model_table, playground, texts, train, vocabulary
