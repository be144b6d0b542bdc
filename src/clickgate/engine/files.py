"""The engine's folder in a home, shared by the engine and the commands that control it."""

import json
import secrets
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock

LOOPBACK = "127.0.0.1"
OWNER, READER = "clickgate", "reader"


@dataclass(frozen=True)
class Address:
    pid: int
    port: int
    native_port: int = 0
    # The values of CLICKGATE_DB_PREFIX whose marts the reader was granted.
    prefixes: list[str] = field(default_factory=list)


class EngineFiles:
    def __init__(self, home: Path) -> None:
        self.folder = home / "engine"
        self.data = self.folder / "data"
        self.log = self.folder / "engine.log"
        self.passwords = {OWNER: self.folder / "password", READER: self.folder / "reader-password"}
        self._address = self.folder / "address.json"
        # The kernel frees these when their holder dies, which a pid file cannot promise.
        self.running = FileLock(self.folder / "running.lock")
        self.control = FileLock(self.folder / "control.lock")

    def password(self, user: str) -> str:
        """Made on first use. Hold `control`."""
        file = self.passwords[user]
        file.touch(mode=0o600)
        if not file.read_text():
            file.write_text(secrets.token_hex(24))
        return file.read_text()

    def read_address(self) -> Address | None:
        try:
            return Address(**json.loads(self._address.read_text()))
        except (FileNotFoundError, ValueError, TypeError):
            return None

    def write_address(self, address: Address) -> None:
        draft = self._address.with_suffix(".new")
        draft.write_text(json.dumps(vars(address)))
        draft.replace(self._address)
