"""Runs the web applications that a command starts in the foreground."""

import http.client
import importlib.util
import json
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from clickgate.common import logs
from clickgate.common.errors import ClickgateError, Refused
from clickgate.common.terminal import say

STOP_TIMEOUT_S = 15


def require_extra(module: str, extra: str) -> None:
    if importlib.util.find_spec(module) is None:
        raise Refused(f"This command needs an extra: install clickgate[{extra}].")


def private_json(path: Path, make: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    """What is in the file, which is written on first use and readable by its owner only."""
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    with FileLock(path.with_suffix(".lock")):
        path.touch(mode=0o600)
        if not path.read_text():
            path.write_text(json.dumps(make()))
        return dict(json.loads(path.read_text()))


def remembered_port(folder: Path) -> int:
    """A port that was free when this home first asked, so that links keep working."""

    def free_port() -> dict[str, int]:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            return {"port": probe.getsockname()[1]}

    return int(private_json(folder / "port.json", free_port)["port"])


def serve(
    commands: Mapping[str, Sequence[str]],
    env: Mapping[str, str],
    folder: Path,
    *,
    port: int,
    health_path: str,
    url: str,
    advice: str,
) -> None:
    """Print `url` once it answers, and run until interrupted or until a process dies."""
    lock = FileLock(folder / "serving.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        print(url)
        say("It is already running.")
        return
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        raise ClickgateError(f"Port {port} is taken. Delete {folder / 'port.json'}.") from None

    for stop in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, lambda *_: sys.exit(0))
    processes: dict[str, subprocess.Popen[bytes]] = {}
    try:
        for name, command in commands.items():
            with (folder / f"{name}.log").open("ab") as log:
                processes[name] = subprocess.Popen(
                    command, env=env, cwd=folder, stdout=log, stderr=log, start_new_session=True
                )
        is_announced, tidied_at = False, 0.0
        while not (dead := [name for name, p in processes.items() if p.poll() is not None]):
            if not is_announced and _answers(port, health_path):
                print(url, flush=True)
                say(advice)
                is_announced = True
            if time.time() > tidied_at + 600:
                tidied_at = time.time()
                logs.drop_old(folder / "logs")
                for name in commands:
                    logs.rotate(folder / f"{name}.log")
            time.sleep(0.5)
        raise ClickgateError(f"The {dead[0]} stopped. See {folder / dead[0]}.log.")
    finally:
        _stop(list(processes.values()))


def _answers(port: int, path: str) -> bool:
    try:
        with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=5)) as connection:
            connection.request("GET", path)
            return connection.getresponse().status == http.client.OK
    except (OSError, http.client.HTTPException):
        return False


def _stop(processes: list[subprocess.Popen[bytes]]) -> None:
    for process in processes:
        process.terminate()
    for process in processes:
        with suppress(subprocess.TimeoutExpired):
            process.wait(STOP_TIMEOUT_S)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
