"""A proxy on loopback that lets one chosen statement run, and strikes before its answer is back."""

import http.client
import re
import threading
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Tripwire(ThreadingHTTPServer):
    def __init__(self, server, rewrite=lambda body: body, tls=None):
        super().__init__(("127.0.0.1", 0), _Relay)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.target, self.rewrite = server, rewrite
        # Another spelling of loopback, so that the command does not take this for its own engine.
        self.environment = server.as_environment() | {
            "CLICKHOUSE_HOST": "localhost",
            "CLICKHOUSE_PORT": str(self.server_port),
        }
        self.statements = []
        self._pattern = self._strike = None
        self.tripped, self._lock = threading.Event(), threading.Lock()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def arm(self, pattern, strike, after=0):
        """Strike at the first statement that fits, once `after` others have passed."""
        self.tripped.clear()
        self._from = len(self.statements) + after
        self._pattern, self._strike = re.compile(pattern, re.IGNORECASE | re.DOTALL), strike

    def saw(self, text):
        self.statements.append(text)
        with self._lock:
            pattern = self._pattern
            if not (pattern and len(self.statements) > self._from and pattern.search(text)):
                return
            self._pattern = None
        self._strike()
        self.tripped.set()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Relay(BaseHTTPRequestHandler):
    # A handshake for each statement would take longer than the statement.
    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

    def handle(self):
        with suppress(OSError, http.client.IncompleteRead):  # A strike may kill either end.
            super().handle()

    def do_POST(self):
        body = self._body()
        headers = {
            k: v
            for k, v in self.headers.items()
            if k.lower() not in ("transfer-encoding", "content-length")
        }
        target = self.server.target
        with closing(http.client.HTTPConnection(target.host, target.port)) as to:
            to.request("POST", self.path, self.server.rewrite(body), headers)
            answer = to.getresponse()
            content = answer.read()
            self.server.saw(f"{self.path} {body[:20000].decode(errors='replace')}")
            self.send_response_only(answer.status)
            for name, value in answer.getheaders():
                if name.lower() not in ("transfer-encoding", "connection", "content-length"):
                    self.send_header(name, value)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

    def _body(self):
        if "Content-Length" in self.headers:
            return self.rfile.read(int(self.headers["Content-Length"]))
        chunks = []
        while size := int(self.rfile.readline().strip() or b"0", 16):
            chunks.append(self.rfile.read(size + 2)[:-2])
        self.rfile.readline()
        return b"".join(chunks)
