"""Wherever strangers may reach the app, it starts in public mode and says so."""

import gradio as gr
import pytest
from fastapi import FastAPI

import tokenloupe
from devtools.running import APP, serving
from tests.needs import EXAMPLES
from tests.terminal import run
from tokenizers_registry import UserError
from tokenloupe.ui import build, mount

from .visitor import Visitor

LOGIN = ("ann", "sesame")
EVERYWHERE = {"server_name": "0.0.0.0"}


@pytest.fixture
def launched(monkeypatch):
    """Collect the pages that are launched, without opening a port or a share link."""
    pages = []

    def launch(page, server_name=None, share=None, **options):
        pages.append(page)

    # `Page.launch` binds its arguments by Gradio's signature.
    launch.__wrapped__ = gr.Blocks.launch
    monkeypatch.setattr(gr.Blocks, "launch", launch)
    for name in ("signal.signal", "gc.freeze", "sys.setswitchinterval"):
        monkeypatch.setattr(name, lambda *_: None)
    return pages


@pytest.mark.parametrize(
    ("options", "environment", "reason"),
    [
        ({}, {}, None),
        ({"server_name": "localhost"}, {}, None),
        (EVERYWHERE, {}, "other machines can reach 0.0.0.0"),
        ({"server_name": "[::]"}, {}, "other machines can reach [::]"),
        (EVERYWHERE | {"auth": LOGIN}, {}, None),
        (EVERYWHERE | {"auth_dependency": lambda request: None}, {}, None),
        (EVERYWHERE, {"TOKENLOUPE_AUTH": "ann:sesame"}, None),
        (EVERYWHERE, {"TOKENLOUPE_PUBLIC": "0"}, None),
        ({"root_path": "/tokens"}, {}, "the app is behind a proxy"),
        ({}, {"GRADIO_ROOT_PATH": "/tokens"}, "the app is behind a proxy"),
        ({"share": True, "auth": LOGIN}, {"TOKENLOUPE_PUBLIC": "0"}, "anyone can open a share link"),
    ],
)
def test_launch(launched, monkeypatch, capsys, options, environment, reason):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    build().launch(**options)
    assert launched[0].gateway.limits.public == bool(reason)
    printed = capsys.readouterr().out
    assert f"Public mode is on, because {reason}" in printed and "To turn it off" in printed if reason else not printed


@pytest.mark.parametrize(
    ("flags", "is_public"),
    [("", False), ("--public", True), ("--host 0.0.0.0", True), ("--host :: --no-public", False)],
)
def test_the_command(launched, flags, is_public):
    assert run("serve", *flags.split()).status == 0
    assert launched[0].gateway.limits.public == is_public


def test_the_python_function(launched):
    tokenloupe.serve("0.0.0.0")
    tokenloupe.serve("0.0.0.0", public=False)
    assert [page.gateway.limits.public for page in launched] == [True, False]


@pytest.mark.parametrize(("options", "is_public"), [({}, True), ({"public": False}, False), ({"auth": LOGIN}, False)])
def test_mount(capsys, options, is_public):
    page = mount(FastAPI(), "/app", **options).routes[-1].app.get_blocks()
    assert page.gateway.limits.public == is_public
    assert ("TOKENLOUPE_PUBLIC=0" in capsys.readouterr().out) == is_public


def test_a_space_is_public(monkeypatch):
    monkeypatch.setenv("SPACE_ID", "org/tokenloupe")
    monkeypatch.setenv("TOKENLOUPE_PUBLIC", "0")
    assert build().gateway.limits.public


def test_a_mistyped_setting_is_refused(monkeypatch):
    monkeypatch.setenv("TOKENLOUPE_PUBLIC", "ture")
    with pytest.raises(UserError, match="Set it to 1 or 0"):
        build()


def test_visitors_are_kept_apart_when_the_app_listens_on_every_address(bare_environment):
    with serving(APP, bare_environment(GRADIO_SERVER_NAME="0.0.0.0")) as app:
        assert "Public mode is on, because other machines can reach 0.0.0.0" in app.log.read_text()
        owner, stranger = Visitor(app.url), Visitor(app.url)
        name = owner.add("tokenizer", "words.json", (EXAMPLES / "words.json").read_bytes())["name"]
        assert name in [row["name"] for row in owner.call("list_tokenizers")]
        assert name not in [row["name"] for row in stranger.call("list_tokenizers")]
