"""Remembers what has been loaded, by content: a file's name, place and compression may change."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import astuple, dataclass, fields
from datetime import UTC, datetime

import xxhash
from clickhouse_connect.driver import Client

from clickgate.common.errors import Refused
from clickgate.common.settings import database
from clickgate.load.sources import RECORDS, Source
from clickgate.mapping.kinds import KINDS


@dataclass(frozen=True)
class LoadedFile:
    stream: str
    origin: str
    first_line_hash: str
    content_hash: str
    content_bytes: int
    lines: int
    landed_at: datetime


COLUMNS = [field.name for field in fields(LoadedFile)]


def line_hash(line: bytes) -> str:
    return xxhash.xxh3_128_hexdigest(line)


class Unloaded(Exception):
    """The content is that of a file which `unload` took out."""


class Ledger:
    def __init__(self, client: Client, forgetful: bool = False, again: bool = False) -> None:
        """With `again`, what was unloaded may come back."""
        self._client = client
        self._table = f"{database('stg')}.loaded_files"
        self._known: dict[tuple[str, str], set[tuple[int, str, datetime]]] = defaultdict(set)
        # What each path held when it was last loaded.
        self._newest: dict[tuple[str, str], LoadedFile] = {}
        self.added: list[LoadedFile] = []
        self._unloaded: set[datetime] = set()
        for is_unloaded, *row in client.query(
            f"select landed_at in (select landed_at from {database('stg')}.unloaded_files) as is_unloaded, "
            f"{', '.join(COLUMNS)} from {self._table} "
            f"where not {forgetful} and not (is_unloaded and {again}) order by landed_at"
        ).result_rows:
            file = LoadedFile(*row)
            if is_unloaded:
                self._unloaded.add(file.landed_at.replace(tzinfo=UTC))
            self._file(file)

    def _file(self, file: LoadedFile) -> None:
        entry = (file.content_bytes, file.content_hash, file.landed_at.replace(tzinfo=UTC))
        self._known[file.stream, file.first_line_hash].add(entry)
        if entry[2] not in self._unloaded:
            self._newest[file.stream, file.origin] = file
        if file.stream in KINDS:
            self._known[file.stream, file.content_hash].add(entry)
        # By name too: a table's first row may have been cut, and format 1.0 filed it by its whole content.
        if file.stream == RECORDS:
            self._known[file.stream, file.origin].add(entry)

    def loaded_start(
        self, source: Source, first_line: bytes, blocks: Iterable[bytes]
    ) -> tuple[int, datetime | None]:
        """How many of the first bytes were loaded, and when: all of a copy, part of a grown log.

        They may end within a line. `blocks` is read only if some loaded file may be its start.
        """
        names = (
            line_hash(first_line),
            line_hash(first_line.rstrip(b"\r\n") + b"\n"),
            source.origin,
        )
        candidates = sorted(
            {known for name in names for known in self._known[source.stream, name]}, reverse=True
        )
        loaded: tuple[int, datetime | None] = (0, None)
        if not candidates:
            return loaded
        position = 0
        digest, blocks = xxhash.xxh3_128(), iter(blocks)
        for block in blocks:
            while candidates and candidates[-1][0] <= position + len(block):
                length, content_hash, landed_at = candidates.pop()
                start = digest.copy()
                start.update(memoryview(block)[: length - position - 1])
                # A last line that had no ending yet was hashed with one.
                for end, last in ((length - 1, ord("\n")), (length, block[length - position - 1])):
                    whole = start.copy()
                    whole.update(bytes([last]))
                    if whole.hexdigest() == content_hash:
                        loaded = (end, landed_at)
            digest.update(block)
            position += len(block)
            if not candidates:
                break
        if loaded[1] in self._unloaded:
            # Either a wrong log that has grown, or an export that was cut short and is now whole.
            if position + sum(map(len, blocks)) > loaded[0] + len(b"\r\n"):
                raise Refused(
                    f"{source.origin}: starts with the lines of a file that was unloaded. "
                    "Load it whole with `clickgate load --again`, or leave it out."
                )
            raise Unloaded
        return loaded

    def has(self, stream: str, content_hash: str) -> bool:
        """For a file that loads only as a whole, which is filed under its content's hash."""
        batches = {landed_at for _, _, landed_at in self._known[stream, content_hash]}
        if batches and batches <= self._unloaded:
            raise Unloaded
        return bool(batches)

    def has_table(self, kind: str, origin: str, content_hash: str, filed_under: str) -> bool:
        """Under that name, unless its path has held other content since: then it is a change back."""
        last = self._newest.get((kind, origin))
        return self.has(kind, filed_under) and (not last or last.content_hash == content_hash)

    def has_longer(self, file: LoadedFile) -> bool:
        """Whether a longer file with the same first line is loaded, of which this may be a copy."""
        known = self._known[file.stream, file.first_line_hash]
        return any(size > file.content_bytes and at not in self._unloaded for size, _, at in known)

    def add(self, file: LoadedFile) -> None:
        self._file(file)
        self.added.append(file)

    def commit(self, lock_table: str) -> None:
        """One insert, so that a load counts as a whole or not at all, and only under its lock."""
        self._client.insert(lock_table, list(map(astuple, self.added)), column_names=COLUMNS)
        self._client.command(f"insert into {self._table} select * from {lock_table}")
