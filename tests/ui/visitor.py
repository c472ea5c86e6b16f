"""Calling the page's routes as its scripts do, with no browser."""

import uuid

import httpx

from tests.waiting import until


class Visitor:
    def __init__(self, url="", client=None):
        """Visit the server at `url`, or an app in this process through a `TestClient`, which visitors may share."""
        self.key = {"X-Visitor": uuid.uuid4().hex}
        self.http = client or httpx.Client(base_url=url, headers=self.key, timeout=90, verify=False)

    def post(self, function, /, **arguments):
        return self.http.post(f"/loupe/call/{function}", json=arguments, headers=self.key)

    def call(self, function, /, **arguments):
        return self.post(function, **arguments).json()

    def add(self, kind, name, content, **options):
        batch = uuid.uuid4().hex
        described = {"batch": batch, "kind": kind, "name": name}
        sent = self.http.post("/loupe/upload", params=described, content=content, headers=self.key)
        return sent.json() or self.call(f"add_{kind}", batch=batch, **options)

    def finished(self, started):
        until(lambda: self.call("job_state", **started)["done"], seconds=240)
        return self.call("job_state", **started)
