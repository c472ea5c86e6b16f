"""A small web server on loopback that stands in for a publisher or the Hub."""

import json
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

COMMIT = "c" * 40


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.seen.append((self.path, self.headers.get("Authorization")))
        reply = self.server.files.get(self.path, (404, {}))
        if reply == "hang":
            return time.sleep(2)
        status, headers = reply if isinstance(reply, tuple) else (200, {"Content-Length": len(reply)})
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        with suppress(OSError):
            self.wfile.write(reply if isinstance(reply, bytes) else b"")
        return None

    def log_message(self, *arguments):
        pass


@contextmanager
def file_server():
    """`files` maps a path to its bytes, to `(status, headers)` or to "hang". `seen` lists paths and credentials."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.files, server.seen, server.url = {}, [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.shutdown()


def publish(server, repo, files, revision="main"):
    """Serve files as the Hub serves a repository."""
    listing = {"sha": COMMIT, "siblings": [{"rfilename": name} for name in files]}
    server.files[f"/api/models/{repo}/revision/{revision}"] = json.dumps(listing).encode()
    server.files |= {f"/{repo}/resolve/{COMMIT}/{name}": data for name, data in files.items()}
