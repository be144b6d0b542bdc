"""Remembers each file's stamp, so that one which has not changed is not read again."""

from collections.abc import Sequence

from clickhouse_connect.driver import Client

from clickgate.common.settings import database
from clickgate.load.files import File


class SeenFiles:
    """Only a short cut: the ledger decides what lands. `read_as` tells how the files are being read."""

    def __init__(self, client: Client, feed: str, read_as: str) -> None:
        self._client, self._key = client, {"feed": feed, "read_as": read_as}
        self._table = f"{database('stg')}.seen_files"

    def changed(self, files: Sequence[File]) -> list[File]:
        stamps: dict[str, str] = dict(
            self._client.query(
                f"select origin, argMax(stamp, seen_at) from {self._table} "
                "where feed = {feed:String} and read_as = {read_as:String} group by origin",
                self._key,
            ).result_rows  # type: ignore[arg-type]
        )
        return [file for file in files if not file.stamp or stamps.get(file.origin) != file.stamp]

    def add(self, files: Sequence[File]) -> None:
        rows = [
            [
                *self._key.values(),
                file.origin,
                file.stamp,
                max(int(file.modified_at.timestamp()), 0),
            ]
            for file in files
        ]
        columns = [*self._key, "origin", "stamp", "modified_at"]
        self._client.insert(self._table, rows, column_names=columns)
