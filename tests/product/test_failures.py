"""What goes wrong around the work: a library that fails, a bug of ours, a worker that dies."""

import logging
import os
import signal
import sys
from functools import partial

import pytest

from tests.needs import EXAMPLES
from tokenizers_registry import UserError, load
from tokenizers_registry.errors import as_user_error
from tokenizers_registry.system import Worker
from tokenloupe import cli
from tokenloupe.cli.output import print_table
from tokenloupe.vocabulary import Query, Vocabulary, find, regex_search


def kill(worker):
    process = worker._process
    os.kill(process.pid, signal.SIGKILL)
    process.wait()


def test_a_restarted_worker_is_prepared_again():
    worker, prepare = Worker(), partial(list, "abca")
    worker.call_prepared(prepare, list.append, "a")
    assert worker.call_prepared(prepare, list.count, "a") == 3
    kill(worker)
    assert worker.call_prepared(prepare, list.count, "a") == 2
    assert worker.call_prepared(partial(list, "a"), list.count, "a") == 1
    worker.close()


def test_regex_search_outlives_its_idle_worker():
    vocabulary, query = Vocabulary.of(load(EXAMPLES / "words.json")), Query("^secr", "regex")
    assert find(vocabulary, query).ids.tolist() == [14]
    kill(regex_search._workers.shared)
    assert find(vocabulary, query).ids.tolist() == [14]


def test_a_bug_of_ours_is_not_passed_off_as_advice(monkeypatch):
    tokenizer = load("llama-3")
    monkeypatch.setattr(tokenizer.engine, "spans_by_length", lambda *_: {}["ours"])
    with pytest.raises(KeyError, match="ours"):
        tokenizer.tokenize("hello")


def test_a_librarys_failure_is_logged_and_ends_between_words(caplog):
    caplog.set_level(logging.DEBUG, "tokenloupe")
    with (
        pytest.raises(UserError, match=r"^It failed \((seventeen )+seventeen…\)\.$"),
        as_user_error("It failed ({reason})."),
    ):
        raise OSError("seventeen " * 100)
    assert "Traceback" in caplog.text


def run_main(monkeypatch, *arguments):
    monkeypatch.setattr(sys, "argv", ["tokenloupe", *arguments])
    monkeypatch.setattr("warnings.showwarning", None)  # So that the original is put back.
    cli.main()


def test_the_terminal_shows_a_traceback_only_when_asked(monkeypatch, capsys):
    monkeypatch.setattr("tokenizers_registry.remove", {}.__getitem__)
    with pytest.raises(SystemExit, match="2"):
        run_main(monkeypatch, "remove", "mine")
    assert "a bug in tokenloupe (KeyError: 'mine'). Set TOKENLOUPE_DEBUG=1" in capsys.readouterr().err
    monkeypatch.setenv("TOKENLOUPE_DEBUG", "1")
    with pytest.raises(KeyError):
        run_main(monkeypatch, "remove", "mine")


def test_windows_leaves_the_text_as_typed(monkeypatch, capsys):
    class Windows:
        name = "nt"

        def __getattr__(self, attribute):
            return getattr(os, attribute)

    monkeypatch.setattr("typer.core.os", Windows())
    monkeypatch.setenv("PRICE", "five")
    with pytest.raises(SystemExit, match="0"):
        run_main(monkeypatch, "encode", "-t", "llama-3", "~/$PRICE", "--json")
    assert '"decoded": "~/$PRICE"' in capsys.readouterr().out


def test_a_table_on_a_narrow_terminal_keeps_every_digit_and_users_text(monkeypatch, capsys):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "10")
    monkeypatch.setenv("NO_COLOR", "1")
    print_table(["name", "tokens"], [["[red]:smile:", "1,234,567"], ["中文", "8"]], numeric=[1])
    assert capsys.readouterr().out.split("\n") == [
        "name             tokens",
        "[red]:smile:  1,234,567",
        "中文                  8",
        "",
    ]
