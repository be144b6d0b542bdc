"""The engine's background process: ``python -m clickgate.engine HOME``."""

import os
import shutil
import signal
import socket
import sys
from contextlib import suppress
from pathlib import Path

import uvicorn

from clickgate.engine import native
from clickgate.engine.files import LOOPBACK, Address, EngineFiles
from clickgate.engine.front import Front
from clickgate.engine.sessions import Sessions


def _listen(last: Address | None) -> socket.socket:
    # Keeping the last port keeps exported settings valid across a restart.
    if last:
        with suppress(OSError):
            return socket.create_server((LOOPBACK, last.port))
    return socket.create_server((LOOPBACK, 0))


def serve(files: EngineFiles) -> None:
    files.running.acquire(timeout=5)
    shutil.rmtree(files.spool, ignore_errors=True)
    files.spool.mkdir()
    shutil.copy(Path(__file__).with_name("config.xml"), files.folder)
    # On a start without this folder, chDB 26.3 never deletes a dropped table.
    (files.data / "metadata").mkdir(parents=True, exist_ok=True)
    chdb = native.load()
    # Relative to the working folder, because chDB reads ? and & in a path as options.
    location = f"{files.data.name}?config-file=config.xml"
    # The engine shuts down when its last connection closes.
    keeper = chdb.connect(location)
    front = Front(
        Sessions(lambda: chdb.connect(location)),
        files.password.read_text(),
        Path(files.spool.name),
    )
    listener = _listen(files.read_address())
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    files.write_address(Address(os.getpid(), listener.getsockname()[1]))
    config = uvicorn.Config(
        front.app, log_level="warning", timeout_keep_alive=600, timeout_graceful_shutdown=5
    )
    # uvicorn raises the signal again after its own shutdown.
    signal.signal(signal.SIGTERM, lambda *_: None)
    uvicorn.Server(config).run([listener])
    keeper.close()
    # A query that is still running would keep the interpreter from exiting.
    os._exit(0)


if __name__ == "__main__":
    engine_files = EngineFiles(Path(sys.argv[1]))
    os.chdir(engine_files.folder)
    serve(engine_files)
