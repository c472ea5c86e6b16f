"""A small web server on loopback that stands in for a publisher or the Hub."""

import hashlib
import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import PurePosixPath

COMMIT = "c" * 40
PAGE = 8
"""The number of entries on one page of a repository's listing."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.seen.append((self.path, self.headers.get("Authorization")))
        files = self.server.files
        reply = files.get(self.path, files.get(self.path.partition("?")[0], (404, {})))
        if callable(reply):
            reply = reply(self)
        if reply == "hang":
            threading.Event().wait(2)
            return
        status, headers, body = (*reply, b"")[:3] if isinstance(reply, tuple) else whole(reply)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        with suppress(OSError):
            self.wfile.write(b"" if self.command == "HEAD" else body)

    do_HEAD = do_GET

    def log_message(self, *arguments):
        pass


def whole(body):
    """Return the reply for a file, with the headers that the Hub adds."""
    return 200, {"Content-Length": len(body), "ETag": hashlib.sha1(body).hexdigest(), "X-Repo-Commit": COMMIT}, body


@contextmanager
def file_server(tls=None):
    """Run a server on loopback for the length of the block.

    Its `files` maps a path to a reply, or to a function from the request to one. `seen` lists paths and credentials.
    A reply is a file's bytes, `(status, headers)`, `(status, headers, body)` or "hang". `tls` is an SSL context.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.files, server.seen = {}, []
        server.url = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.shutdown()


def publish(server, repo, files, revision="main", kind="model"):
    """Serve files as the Hub serves a repository of the `kind` "model" or "dataset".

    Like the Hub with a large repository, it cuts `siblings` short, and splits the whole listing into pages.
    """
    api = f"/api/{kind}s/{repo}"
    summary = {"id": repo, "sha": COMMIT, "siblings": [{"rfilename": name} for name in list(files)[:PAGE]]}
    server.files[f"{api}/revision/{revision}"] = json.dumps(summary).encode()

    folders = sorted({str(folder) for name in files for folder in PurePosixPath(name).parents} - {"."})
    tree = [{"type": "directory", "path": folder, "oid": COMMIT, "size": 0} for folder in folders]
    for name, reply in files.items():
        size = len(reply) if isinstance(reply, bytes) else None
        tree.append({"type": "file", "path": name, "oid": COMMIT, "size": size})
    for start in range(0, max(len(tree), 1), PAGE):
        following = f"{server.url}{api}/tree/{COMMIT}?cursor={start + PAGE}"
        headers = {"Link": f'<{following}>; rel="next"'} if start + PAGE < len(tree) else {}
        query = f"?cursor={start}" if start else ""
        server.files[f"{api}/tree/{COMMIT}{query}"] = 200, headers, json.dumps(tree[start : start + PAGE]).encode()

    prefix = "/datasets" if kind == "dataset" else ""
    server.files |= {f"{prefix}/{repo}/resolve/{COMMIT}/{name}": reply for name, reply in files.items()}
