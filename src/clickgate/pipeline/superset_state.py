"""Superset's edits and logins, which travel in a backup as a table: its folder may be on a server."""

import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from clickhouse_connect.driver import Client

from clickgate.common.settings import database, home
from clickgate.common.terminal import say
from clickgate.tables import create_table, drop_tables

_DATABASE = "superset.db"
# The database is of no use without the key that it is encrypted with.
_FILES = ("keys.json", "login.json", _DATABASE)


def table() -> str:
    return f"{database('meta')}.backup_superset"


def store(client: Client) -> str:
    drop_tables(client, table())
    create_table(client, table(), "name String, content String")
    files = [home() / "superset" / name for name in _FILES]
    client.insert(table(), [(file.name, _content(file)) for file in files if file.exists()])
    return table()


def _content(file: Path) -> bytes:
    if file.name != _DATABASE:
        return file.read_bytes()
    # Superset may be writing.
    with tempfile.TemporaryDirectory() as folder, closing(sqlite3.connect(file)) as live:
        copy = Path(folder, _DATABASE)
        live.execute("vacuum into ?", [str(copy)])
        return copy.read_bytes()


def bring_back(client: Client, restored: str) -> None:
    rows = client.query(
        f"select * from {restored}", column_formats={"content": "bytes"}
    ).result_rows
    folder, contents = home() / "superset", {row[0]: row[1] for row in rows}
    if _DATABASE not in contents:
        return
    if (folder / _DATABASE).exists():
        say(f"{folder} has a Superset of its own, so the backup's was not restored.", "yellow")
        return
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    for name in filter(contents.__contains__, _FILES):
        draft = folder / f"{name}.new"
        draft.touch(mode=0o600)
        draft.write_bytes(contents[name])
        draft.replace(folder / name)
