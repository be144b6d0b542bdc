"""The port of a command that serves pages from its own process."""

import errno
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from clickgate.common.errors import ClickgateError
from clickgate.common.terminal import say

LOOPBACK = "127.0.0.1"


def listen(
    port: int, handler: Callable[..., BaseHTTPRequestHandler], host: str = LOOPBACK
) -> ThreadingHTTPServer:
    try:
        return ThreadingHTTPServer((host, port), handler)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise ClickgateError(
                f"Port {port} is taken. Choose another with --port, or any free one with --port 0."
            ) from None
        raise ClickgateError(f"Cannot listen on {host}:{port}: {error.strerror}.") from None


def serve(server: ThreadingHTTPServer, path: str, what: str) -> None:
    print(f"http://{server.server_address[0]!s}:{server.server_port}{path}", flush=True)
    say(f"The {what} are served at that address. Ctrl-C stops it.")
    server.serve_forever()
