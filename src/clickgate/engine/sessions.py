"""ClickHouse's HTTP sessions, each on a chDB connection of its own."""

import re
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from typing import Any

SESSION_IS_LOCKED = 373


class QueryError(Exception):
    def __init__(self, code: int, message: str) -> None:
        super().__init__(
            message if message.startswith("Code: ") else f"Code: {code}. DB::Exception: {message}"
        )
        self.code = code


def quote(text: str, mark: str = "'") -> str:
    return mark + text.replace("\\", "\\\\").replace(mark, "\\" + mark) + mark


class Session:
    def __init__(self, connection: Any) -> None:
        self._connection = connection
        self._database = "default"
        self._request_settings: dict[str, str] = {}
        self.is_busy = False
        self.expires_at = 0.0

    def run(
        self, sql: bytes | str, output_format: str = "TSV", params: Mapping[str, str] | None = None
    ) -> bytes:
        try:
            return bytes(self._connection.query(sql, output_format, params=params or {}).bytes())
        except UnicodeDecodeError as error:
            # The engine's message quotes input that is not UTF-8.
            message = error.object.decode(errors="replace")
        except RuntimeError as error:
            message = str(error)
        code = re.search(r"Code: (\d+)", message)
        raise QueryError(int(code[1]) if code else 1002, message)

    def configure(self, database: str, request_settings: dict[str, str]) -> None:
        """Apply a request's database and settings, and undo those of the request before."""
        if database != self._database:
            self.run(f"use {quote(database, '`')}")
            self._database = database
        changes = [
            f"{quote(name, '`')} = default"
            for name in self._request_settings.keys() - request_settings.keys()
        ] + [
            f"{quote(name, '`')} = {quote(value)}"
            for name, value in request_settings.items() - self._request_settings.items()
        ]
        if changes:
            self.run("set " + ", ".join(changes))
            self._request_settings = request_settings

    def close(self) -> None:
        self._connection.close()


class Sessions:
    def __init__(self, connect: Callable[[], Any]) -> None:
        self._connect = connect
        self._by_id: dict[str, Session] = {}
        self._lock = threading.Lock()

    @contextmanager
    def use(self, session_id: str | None, timeout_s: float) -> Iterator[Session]:
        if not session_id:
            with closing(Session(self._connect())) as session:
                yield session
            return
        with self._lock:
            self._close_expired()
            if session_id not in self._by_id:
                self._by_id[session_id] = Session(self._connect())
            session = self._by_id[session_id]
            if session.is_busy:
                raise QueryError(SESSION_IS_LOCKED, "Session is locked by a concurrent client.")
            session.is_busy = True
        try:
            yield session
        finally:
            session.expires_at = time.monotonic() + timeout_s
            session.is_busy = False

    def _close_expired(self) -> None:
        for session_id, session in list(self._by_id.items()):
            if not session.is_busy and session.expires_at < time.monotonic():
                self._by_id.pop(session_id).close()
