"""One visitor's slow work delays only that visitor, and nothing that was sent stays behind."""

import asyncio
import io
import json
import threading
import zipfile
from collections import OrderedDict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient

from tests.needs import EXAMPLES
from tests.registry.texts import ENDLESS_TEMPLATE
from tests.waiting import until
from tokenizers_registry import UserError, load
from tokenizers_registry.chat import template as templates
from tokenloupe import export
from tokenloupe.agents import tools
from tokenloupe.agents.arguments import model_of
from tokenloupe.ui import http_api, mount
from tokenloupe.ui.server import declaring, limits, tickets
from tokenloupe.ui.server.gateway import Gateway
from tokenloupe.ui.server.jobs import Jobs
from tokenloupe.ui.server.lanes import Queue, Room
from tokenloupe.ui.server.workspace import Workspace

from .pages import in_one_process
from .visitor import Visitor

pytestmark = in_one_process
CHAT = {"mode": "chat", "text": json.dumps([{"role": "user", "content": "Hi"}])}
LONG = 'Patient 王小明 said "é\u2028😀".\r\n' * 600


def with_template(visitor, template):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.write(EXAMPLES / "tokenizer.json", "tokenizer.json")
        archive.writestr("chat_template.jinja", template)
    return visitor.add("tokenizer", "model.zip", packed.getvalue())["name"]


def test_an_endless_template_holds_up_no_other_visitor(home, monkeypatch):
    # The template's deadline is put out of reach, and the test ends it instead. So no result depends on speed.
    monkeypatch.setattr(templates, "SECONDS", 280)
    monkeypatch.setattr(templates._workers, "_own", workers := OrderedDict())
    with TestClient(mount(FastAPI(), "/app", public=True), "http://testserver/app") as client:
        slow, other = Visitor(client=client), Visitor(client=client)
        endless, sound = with_template(slow, ENDLESS_TEMPLATE), with_template(other, "{{ messages[0].content }}")
        with ThreadPoolExecutor(2) as threads:
            stuck = [threads.submit(slow.call, "pane", tokenizer=endless, input=CHAT) for _ in range(2)]
            try:
                until(lambda: workers)
                for name in (sound, "llama-3"):
                    assert other.post("pane", tokenizer=name, input=CHAT).status_code == 200
                assert not any(call.done() for call in stuck)
            finally:
                for worker in list(workers.values()):
                    worker.retire()
        assert all("endless loop" in call.result()["error"] for call in stuck)


def test_a_visitor_cannot_fill_a_lane():
    async def run():
        lane, release = Queue(Room(2, 1)), threading.Event()
        stuck = [asyncio.create_task(lane.run("one", lambda: release.wait(120))) for _ in range(3)]
        await asyncio.sleep(0)
        try:
            with pytest.raises(limits.BusyError, match="your requests"):
                await lane.run("one", int, most=3)
            assert await asyncio.wait_for(lane.run("other", lambda: 7), 30) == 7
        finally:
            release.set()
        assert await asyncio.gather(*stuck) == [True] * 3

    with ThreadPoolExecutor(1) as thread:  # Playwright's loop may be running in this one.
        thread.submit(asyncio.run, run()).result()


@pytest.mark.parametrize(("memory", "order"), [("8GB", ["other", "second"]), ("2GB", ["second", "other"])])
def test_a_visitor_has_one_run_at_a_time(monkeypatch, tmp_path, memory, order):
    monkeypatch.setenv("TOKENLOUPE_MEMORY", memory)
    jobs, one, other = Jobs(limits.PUBLIC), Workspace(tmp_path / "a"), Workspace(tmp_path / "b")
    release, ran, ended = threading.Event(), [], threading.Semaphore(0)
    jobs.start(one, lambda job: release.wait(120))
    for workspace, name in ((one, "second"), (other, "other")):
        jobs.start(workspace, lambda job, name=name: (ran.append(name), ended.release()))
    did_not_wait = order[0] == "other" and ended.acquire(timeout=30)
    release.set()
    assert all(ended.acquire(timeout=30) for _ in range(2 - did_not_wait))
    assert ran == order


@pytest.mark.parametrize(
    ("kind", "value"),
    [
        (str, "a" * 10**6),
        (list[int], [1] * 10**6),
        (list[str], [""] * 10**6),
        (dict[str, list[str]], {"a": ["b" * 10**6]}),
    ],
    ids=["text", "ids", "empty names", "nested"],
)
def test_a_call_that_declares_no_limit_has_one(monkeypatch, kind, value):
    monkeypatch.setitem(declaring.CALLS, "careless", None)

    @declaring.call()
    def careless(context, given: kind): ...

    call = declaring.CALLS["careless"]
    with ThreadPoolExecutor(1) as thread, pytest.raises(limits.TooLargeError, match="limit of 250,000"):
        thread.submit(asyncio.run, Gateway(limits.LOCAL).run(call, "", call.parameters(given=value))).result()


def test_the_limits_hold_for_every_kind_of_call(public_app):
    visitor, half = Visitor(public_app.url), "a" * 600_000
    for name, arguments in {
        "pane": {"tokenizer": "llama-3", "input": {"text": "a", "truncation": half}},
        "start_check": {"tokenizer": "llama-3", "corpora": [half]},
        "start_measuring": {"tokenizers": ["llama-3"], "corpora": [], "text": half * 2},
    }.items():
        assert visitor.post(name, **arguments).status_code == 413, name
    for route, arguments in {
        http_api.cut: {"text": half * 2, "n": 1},
        tools.prefix: {"first": half, "second": half},
    }.items():
        with pytest.raises(limits.TooLargeError):
            run_as_a_program(limits.PUBLIC, route, tokenizer="llama-3", **arguments)


def run_as_a_program(mode, route, **arguments):
    running = http_api.run_for_program(Gateway(mode), route, model_of(route)(**arguments))
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, running).result()


def test_a_public_call_with_many_steps_is_stopped():
    turns = json.dumps([{"role": role, "content": "Hi"} for _ in range(2000) for role in ("user", "assistant")])
    mode = replace(limits.PUBLIC, call_seconds=0.01)
    with pytest.raises(UserError, match=r"limit of 0\.01 seconds"):
        run_as_a_program(mode, tools.prefix, first=turns, tokenizer="llama-3", chat=True)


def test_a_long_answer_is_whole_on_every_route(app):
    result, http = load("llama-3").tokenize(LONG), Visitor(app.url).http
    asked = {"data": [LONG, "llama-3", False, False]}
    event = http.post("/gradio_api/call/tokenize", json=asked).json()["event_id"]
    lines = http.get(f"/gradio_api/call/tokenize/{event}").text.splitlines()
    assert json.loads(lines[lines.index("event: complete") + 1].removeprefix("data: ")) == [result.to_dict()]
    assert http.post("/gradio_api/run/tokenize", json=asked).json()["data"] == [result.to_dict()]
    exported = {
        format: Visitor(app.url).post("export_tokens", tokenizer="llama-3", input={"text": LONG}, format=format).content
        for format in ("json", "csv")
    }
    assert exported["json"].decode() == json.dumps(result.to_dict(), ensure_ascii=False)
    rows = [token._asdict() | {"type_id": 0} for token in result.tokens]
    assert exported["csv"].decode() == export.as_csv(rows, list(rows[0]))


def test_no_text_stays_after_a_call_and_an_unfetched_answer_expires(home, monkeypatch):
    route, asked = "/app/gradio_api/call/tokenize", {"data": ["a secret", "llama-3", False, False]}
    with TestClient(app := mount(FastAPI(), "/app", public=False)) as client:

        def start():
            return f"{route}/{client.post(route, json=asked).json()['event_id']}"

        assert "a secret" in client.get(start()).text
        assert not tickets._held
        assert not app.routes[-1].app.state_holder.session_data

        late = start()
        until(lambda: any(held.messages.qsize() > 2 for held in list(tickets._held.values())))
        monkeypatch.setattr(tickets, "KEPT_SECONDS", 0)
        client.portal.call(tickets.expire)
        assert not tickets._held
        assert "event: error" in (reply := client.get(late).text)
        assert "not fetched in time" in reply


def test_no_word_of_a_pasted_corpus_is_written(home, monkeypatch):
    monkeypatch.setattr("tokenloupe.measuring.run.CHECKPOINT_SECONDS", -1)
    words = (EXAMPLES / "words.json").read_bytes()

    def measured(visitor):
        started = visitor.call("start_measuring", tokenizers=[name], corpora=[], text="Patient 王小明")
        return visitor.finished(started)["result"]["corpora"][0]

    with TestClient(mount(FastAPI(), "/app", public=False), "http://testserver/app") as client:
        visitor = Visitor(client=client)
        name = visitor.add("tokenizer", "words.json", words)["name"]
        corpus = measured(visitor)
        first = visitor.call("evidence", name=name, corpus=corpus)
    assert "王" in json.dumps([first["oov"], first["changes"]], ensure_ascii=False)
    stored = (home / "results.sqlite").read_bytes()
    assert not [word for word in ("王", "\\u738b", "Patient") if word.encode() in stored]

    with TestClient(mount(FastAPI(), "/app", public=False), "http://testserver/app") as client:
        visitor = Visitor(client=client)
        forgotten = {"oov": [], "changes": [], "lacks_lost_text": True}
        assert visitor.call("evidence", name=name, corpus=corpus) == first | forgotten
        assert visitor.call("evidence", name=name, corpus=measured(visitor)) == first
