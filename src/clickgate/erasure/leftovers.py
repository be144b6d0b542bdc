"""What no table shows, and the home still has of an erased person: old parts and logs."""

import time
from contextlib import suppress
from pathlib import Path

from clickhouse_connect.driver import Client
from clickhouse_connect.driver.exceptions import DatabaseError

from clickgate import engine
from clickgate.common import settings
from clickgate.redaction.keys import MARKS, Keys
from clickgate.tables import create_table, drop_tables

_WAIT_S = 60
_BETWEEN_WORDS = bytes.maketrans(b"\"'`,=()[]<>\t\n\r\v\f", b" " * 16)


def clear(client: Client, keys: Keys) -> None:
    _clear_logs(client, keys)
    # On a server, these are for its administrator to clear.
    if engine.is_embedded():
        client.command("system flush logs query_log")
        client.command("truncate table system.query_log sync")
        _clear_old_parts(client)


def _log_files() -> list[Path]:
    home = settings.home()
    patterns = ("*/*.log*", "*/logs/**/*", "dbt/*/run_results.json")
    return sorted({file for pattern in patterns for file in home.glob(pattern) if file.is_file()})


def _clear_logs(client: Client, keys: Keys) -> None:
    """Each word that names them is overwritten in place, since a process may be appending."""
    words = {word for file in _log_files() for word in _words(_read(file))}
    table = f"{settings.database('meta')}.erasing_words"
    create_table(client, table, "text String")
    client.insert(table, [[word] for word in words])
    theirs = client.query(
        f"select distinct text from {table} where {keys.may_be_in('text', MARKS)} "
        f"and ({keys.has('text')} or {keys.names_any('text')})",
        query_formats={"String": "bytes"},
    )
    drop_tables(client, table)
    found = {word for (word,) in theirs.result_rows}
    for file in _log_files() if found else ():
        with suppress(FileNotFoundError), file.open("r+b") as log:
            text = log.read()
            spaced = b" " + _spaced(text) + b" "
            for word in found.intersection(spaced.split()):
                at = -1
                while (at := spaced.find(b" " + word + b" ", at + 1)) >= 0:
                    log.seek(at)
                    log.write(b"*" * len(word))


def _read(file: Path) -> bytes:
    with suppress(FileNotFoundError):
        return file.read_bytes()
    return b""


def _spaced(text: bytes) -> bytes:
    return text.translate(_BETWEEN_WORDS)


def _words(text: bytes) -> set[bytes]:
    return set(_spaced(text).split())


def _clear_old_parts(client: Client) -> None:
    """The engine would take half a minute to."""
    started = client.command("select toUnixTimestamp(now())")
    deadline = time.monotonic() + _WAIT_S
    while time.monotonic() < deadline:
        tables = client.query(
            "select distinct database, table from system.parts "
            f"where not active and modification_time <= {started} and rows > 0"
        ).result_rows
        for layer, name in tables:
            # It names no partition, and ends with a clean-up. Another command may drop the table.
            with suppress(DatabaseError):
                client.command(f"alter table `{layer}`.`{name}` drop partition id 'none'")
        dropped = f"select count() from system.dropped_tables where table_dropped_time <= {started}"
        if not tables and not client.command(dropped):
            return
        time.sleep(0.2)
