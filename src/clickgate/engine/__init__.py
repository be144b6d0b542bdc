"""Starts, finds and stops the embedded engine. No other package knows if it or a server is in use."""

import http.client
import os
import re
import signal
import sys
import time
from contextlib import closing, suppress
from subprocess import DEVNULL, Popen

from filelock import Timeout

from clickgate.common import logs, settings
from clickgate.common.errors import ClickgateError
from clickgate.common.settings import Server
from clickgate.common.terminal import say
from clickgate.engine.files import LOOPBACK, OWNER, READER, Address, EngineFiles

START_TIMEOUT_S, STOP_TIMEOUT_S = 120, 30


def server(user: str = OWNER) -> Server:
    """The server that the environment names, else this home's engine, started if need be."""
    files = EngineFiles(settings.home())
    if external := _external(files):
        return external if user == OWNER else settings.reader_of(external)
    files.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    prefix = settings.database("") if user == READER else ""
    with files.control:
        logs.rotate(files.log)
        address = _await_answer(files)
        if address and prefix not in address.prefixes:
            say("Restarting the embedded engine, so that the reader gets its grants.")
            _stop(files, address)
            address = None
        return _embedded(files, address or _start(files), user)


def running_server() -> Server | None:
    """As `server`, but None if the engine is stopped. Starts nothing."""
    files = EngineFiles(settings.home())
    if not (external := _external(files)) and (address := _running_at(files)):
        return _embedded(files, address)
    return external


def is_embedded() -> bool:
    return _external(EngineFiles(settings.home())) is None


def describe() -> tuple[bool, str]:
    """Whether there is a server to ask, and a line about it. Starts nothing."""
    files = EngineFiles(settings.home())
    if external := _external(files):
        return True, f"server at {external}"
    if address := _running_at(files):
        return True, f"embedded, running at {LOOPBACK}:{address.port} (pid {address.pid})"
    return False, "embedded, stopped"


def explain_silence(error: object) -> str:
    """For a request that got no answer."""
    files = EngineFiles(settings.home())
    if external := _external(files):
        cause = re.sub(r" with url: \S+", "", str(error))
        return (
            f"The ClickHouse server at {external} does not answer. Check that it is running and can "
            f"be reached, then run the command again; nothing is lost by that.\nThe cause: {cause}"
        )
    return (
        "The embedded engine stopped while this command ran: it was killed, perhaps for lack of "
        f"memory. See {files.log}. Run the command again, which starts it; nothing is lost by that."
    )


def stop() -> str:
    """Stop this home's engine, and tell what was done."""
    files = EngineFiles(settings.home())
    if external := _external(files):
        return f"CLICKHOUSE_HOST names the server at {external}; there is nothing to stop."
    if files.folder.exists():
        with files.control:
            if address := _await_answer(files):
                _stop(files, address)
                return "Stopped the embedded engine."
    return "The embedded engine is not running."


def _stop(files: EngineFiles, address: Address) -> None:
    for signal_number in (signal.SIGTERM, signal.SIGKILL):
        with suppress(ProcessLookupError):
            os.kill(address.pid, signal_number)
        if not _is_running(files, wait_s=STOP_TIMEOUT_S):
            return
    raise ClickgateError(f"The embedded engine (pid {address.pid}) does not stop.")


def _embedded(files: EngineFiles, at: Address, user: str = OWNER) -> Server:
    return Server(LOOPBACK, at.port, user, files.password(user), native_port=at.native_port)


def _running_at(files: EngineFiles) -> Address | None:
    if not files.folder.exists():
        return None
    with files.control:
        return _await_answer(files)


def _external(files: EngineFiles) -> Server | None:
    named, password = settings.server_from_environment(), files.passwords[OWNER]
    # After `eval "$(clickgate env)"` the environment names this home's own engine.
    own = (LOOPBACK, password.read_text()) if password.exists() else None
    return None if named and (named.host, named.password) == own else named


def _is_running(files: EngineFiles, wait_s: float = 0) -> bool:
    try:
        with files.running.acquire(timeout=wait_s):
            return False
    except Timeout:
        return True


def _answers(address: Address) -> bool:
    try:
        with closing(http.client.HTTPConnection(LOOPBACK, address.port, timeout=5)) as connection:
            connection.request("GET", "/ping")
            return connection.getresponse().getheader("X-Clickgate-Pid") == str(address.pid)
    except (OSError, http.client.HTTPException):
        return False


def _await_answer(files: EngineFiles, child: Popen[bytes] | None = None) -> Address | None:
    """The engine's address once it answers, or None once it is gone."""
    deadline = time.monotonic() + START_TIMEOUT_S
    while child.poll() is None if child else _is_running(files):
        if (address := files.read_address()) and _answers(address):
            return address
        if time.monotonic() > deadline:
            raise ClickgateError(f"The embedded engine does not answer. See {files.log}.")
        time.sleep(0.05)
    return None


def _start(files: EngineFiles) -> Address:
    command = [sys.executable, "-m", "clickgate.engine", str(files.folder.parent)]
    with files.log.open("ab") as log:
        child = Popen(
            command, stdin=DEVNULL, stdout=log, stderr=log, cwd=files.folder, start_new_session=True
        )
    if not (address := _await_answer(files, child)):
        last_lines = "\n".join(files.log.read_text(errors="replace").splitlines()[-3:])
        raise ClickgateError(f"The embedded engine did not start. {files.log} ends:\n{last_lines}")
    say(f"Started the embedded engine at {LOOPBACK}:{address.port}. `clickgate down` stops it.")
    return address
