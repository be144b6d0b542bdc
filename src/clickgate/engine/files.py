"""The engine's folder in a home, shared by the engine and the commands that control it."""

import json
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

LOOPBACK = "127.0.0.1"


@dataclass(frozen=True)
class Address:
    pid: int
    port: int


class EngineFiles:
    def __init__(self, home: Path) -> None:
        self.folder = home / "engine"
        self.data = self.folder / "data"
        self.spool = self.folder / "spool"
        self.log = self.folder / "engine.log"
        self.password = self.folder / "password"
        self._address = self.folder / "address.json"
        # The kernel frees these when their holder dies, which a pid file cannot promise.
        self.running = FileLock(self.folder / "running.lock")
        self.control = FileLock(self.folder / "control.lock")

    def read_address(self) -> Address | None:
        try:
            return Address(**json.loads(self._address.read_text()))
        except (FileNotFoundError, ValueError, TypeError):
            return None

    def write_address(self, address: Address) -> None:
        draft = self._address.with_suffix(".new")
        draft.write_text(json.dumps(vars(address)))
        draft.replace(self._address)
