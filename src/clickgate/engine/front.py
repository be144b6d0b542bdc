"""ClickHouse's HTTP interface, translated into chDB calls."""

import base64
import gzip
import os
import secrets
import shutil
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

import lz4.frame
from backports import zstd
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from clickgate.engine.sessions import QueryError, Sessions
from clickgate.engine.statement import HEAD_BYTES, NOT_IMPLEMENTED, split_insert

BAD_ARGUMENTS = 36
CANNOT_DECOMPRESS = 271
AUTHENTICATION_FAILED = 516

_DECOMPRESSORS: dict[str, Callable[[Path], Any]] = {
    "gzip": gzip.open,
    "lz4": lz4.frame.open,
    "zstd": zstd.open,
}
# Every other URL parameter is a query setting or a query parameter.
_PROTOCOL_PARAMETERS = {
    "buffer_size",
    "client_protocol_version",
    "database",
    "default_format",
    "password",
    "query",
    "query_id",
    "quota_key",
    "session_check",
    "session_id",
    "session_timeout",
    "user",
    "wait_end_of_query",
}


class Front:
    def __init__(self, sessions: Sessions, password: str, spool: Path) -> None:
        self._sessions = sessions
        self._password = password
        self._spool = spool
        self.app = Starlette(
            routes=[Route("/ping", self._ping), Route("/", self._query, methods=["GET", "POST"])]
        )

    async def _ping(self, request: Request) -> Response:
        return PlainTextResponse("Ok.\n", headers={"X-Clickgate-Pid": str(os.getpid())})

    async def _query(self, request: Request) -> Response:
        if not self._is_authorized(request):
            return _failure(QueryError(AUTHENTICATION_FAILED, "Authentication failed."), 403)
        options = dict(request.query_params)
        for header, option in (("Database", "database"), ("Format", "default_format")):
            if value := request.headers.get(f"X-ClickHouse-{header}"):
                options.setdefault(option, value)
        body = self._spool / uuid.uuid4().hex
        try:
            await _receive(request, options, body)
            output = await run_in_threadpool(
                self._execute, options, body, request.headers.get("Content-Encoding")
            )
        except QueryError as error:
            return _failure(error, 500)
        except ClientDisconnect:
            # Half a body must not become half an insert.
            return Response(status_code=400)
        finally:
            for spooled in self._spool.glob(f"{body.name}*"):
                spooled.unlink()
        return Response(
            output,
            headers={
                "X-ClickHouse-Query-Id": options.get("query_id") or str(uuid.uuid4()),
                "X-ClickHouse-Timezone": "UTC",
            },
        )

    def _is_authorized(self, request: Request) -> bool:
        headers, url = request.headers, request.query_params
        user = headers.get("X-ClickHouse-User") or url.get("user") or "default"
        password = headers.get("X-ClickHouse-Key") or url.get("password", "")
        offered = headers.get("Authorization") or _basic(user, password)
        return secrets.compare_digest(offered.encode(), _basic("default", self._password).encode())

    def _execute(self, options: dict[str, str], body: Path, encoding: str | None) -> bytes:
        if encoding not in (None, "identity"):
            body = _decompress(body, str(encoding))
        sql = _statement(options.get("query", ""), body)
        params = {k.removeprefix("param_"): v for k, v in options.items() if k.startswith("param_")}
        request_settings = {
            name: value
            for name, value in options.items()
            if name not in _PROTOCOL_PARAMETERS and not name.startswith("param_")
        }
        timeout_s = options.get("session_timeout", "60")
        if not timeout_s.isdecimal():
            raise QueryError(BAD_ARGUMENTS, "session_timeout is not a number of seconds.")
        with self._sessions.use(options.get("session_id"), int(timeout_s)) as session:
            session.configure(options.get("database") or "default", request_settings)
            return session.run(sql, options.get("default_format", "TabSeparated"), params)


async def _receive(request: Request, options: dict[str, str], body: Path) -> None:
    """Spool the body to disk, so that an insert of any size takes little memory."""
    with body.open("wb") as spooled:
        if not request.headers.get("Content-Type", "").startswith("multipart/form-data"):
            async for chunk in request.stream():
                spooled.write(chunk)
            return
    async with request.form(max_part_size=2**26) as form:
        for name, value in form.items():
            if not isinstance(value, str):
                raise QueryError(NOT_IMPLEMENTED, "The embedded engine takes no external tables.")
            options[name] = value


def _statement(url_query: str, body: Path) -> bytes:
    prefix = url_query.encode() + b"\n" if url_query else b""
    data_file = body.with_suffix(".data")
    with body.open("rb") as spooled:
        head = prefix + spooled.read(HEAD_BYTES)
        insert = split_insert(head, data_file)
        if insert is None:
            return head + spooled.read()
        sql, data_at = insert
        if data_at == len(prefix):
            body.rename(data_file)
        else:
            _write(data_file, head[data_at:], spooled)
        return sql


def _decompress(body: Path, encoding: str) -> Path:
    if encoding not in _DECOMPRESSORS:
        raise QueryError(NOT_IMPLEMENTED, f"Content-Encoding {encoding} is not supported.")
    plain = body.with_suffix(".plain")
    try:
        with _DECOMPRESSORS[encoding](body) as compressed:
            _write(plain, b"", compressed)
    except Exception as error:  # Each codec has error types of its own.
        raise QueryError(CANNOT_DECOMPRESS, f"Cannot read the {encoding} body: {error}") from error
    return plain


def _write(path: Path, head: bytes, rest: IO[bytes]) -> None:
    with path.open("wb") as target:
        target.write(head)
        shutil.copyfileobj(rest, target)


def _basic(user: str, password: str) -> str:
    return "Basic " + base64.b64encode(f"{user}:{password}".encode()).decode()


def _failure(error: QueryError, status: int) -> Response:
    return PlainTextResponse(
        f"{error}\n", status, headers={"X-ClickHouse-Exception-Code": str(error.code)}
    )
