"""Collects a load in scratch tables, and hands it to STG only when it is complete."""

import uuid
from collections import Counter, defaultdict, deque
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import datetime
from types import TracebackType

import numpy as np
import pyarrow as pa
from clickhouse_connect.driver import Client

from clickgate.settings import database

BATCH_BYTES = 48 * 2**20
PARALLEL_INSERTS = 4
_SCRATCH = "landing_"
_LZ4 = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)


class Landing:
    def __init__(self, client: Client, owner: str) -> None:
        self._client = client
        self._suffix = f"{owner}_{uuid.uuid4().hex}"
        self._scratch: dict[str, str] = {}
        self._pending: dict[str, list[pa.Table]] = defaultdict(list)
        self._pending_bytes: Counter[str] = Counter()
        self._pool = ThreadPoolExecutor(PARALLEL_INSERTS)
        self._inserts: deque[Future[None]] = deque()

    def __enter__(self) -> "Landing":
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self._pool.shutdown(cancel_futures=True)

    def add(self, stream: str, origin: str, landed_at: datetime, lines: pa.Table) -> None:
        rows = lines.num_rows
        origins = pa.DictionaryArray.from_arrays(
            np.zeros(rows, np.int8), pa.array([origin], pa.string())
        )
        stamps = pa.repeat(pa.scalar(landed_at, pa.timestamp("us", "UTC")), rows)
        pending = self._pending[stream]
        pending.append(lines.append_column("origin", origins).append_column("landed_at", stamps))
        self._pending_bytes[stream] += pending[-1].get_total_buffer_size()
        if self._pending_bytes[stream] >= BATCH_BYTES:
            self._send(stream)

    def finish(self, refused: list[datetime]) -> None:
        """Wait for every insert, then take out what refused files had sent."""
        for stream in list(self._pending):
            self._send(stream)
        while self._inserts:
            self._inserts.popleft().result()
        if refused:
            for scratch in self._scratch.values():
                self._client.command(
                    f"alter table {scratch} delete "
                    "where toUnixTimestamp64Micro(landed_at) in {stamps:Array(Int64)}",
                    {"stamps": [pa.scalar(at, pa.timestamp("us", "UTC")).value for at in refused]},
                    settings={"mutations_sync": 2},
                )

    def publish(self) -> None:
        # Browser lines last, so that a build in between finds no event without its click.
        for stream in sorted(self._scratch, key=lambda stream: stream == "browser"):
            self._client.command(
                f"alter table {_raw(stream)} attach partition all from {self._scratch[stream]}"
            )
            self._client.command(f"drop table {self._scratch[stream]}")

    def _send(self, stream: str) -> None:
        if stream not in self._scratch:
            self._scratch[stream] = f"{database('meta')}.{_SCRATCH}{stream}_{self._suffix}"
            self._create(self._scratch[stream], stream)
        del self._pending_bytes[stream]
        while len(self._inserts) > PARALLEL_INSERTS:
            self._inserts.popleft().result()
        self._inserts.append(self._pool.submit(self._insert, stream, self._pending.pop(stream)))

    def _create(self, scratch: str, stream: str) -> None:
        self._client.command(f"create table {scratch} as {_raw(stream)}")
        # The engine takes off the line ending, which spares this process a copy of each line.
        self._client.command(
            f"alter table {scratch} add column line String ephemeral, "
            "modify column raw default trimRight(line, '\\r\\n'), "
            "modify setting min_parts_to_merge_at_once = 99"
        )

    def _insert(self, stream: str, tables: list[pa.Table]) -> None:
        sink = pa.BufferOutputStream()
        with pa.ipc.new_stream(sink, tables[0].schema, options=_LZ4) as writer:
            for table in tables:
                writer.write_table(table)
        self._client.raw_insert(
            self._scratch[stream],
            tables[0].column_names,
            iter([memoryview(sink.getvalue())]),  # type: ignore[arg-type]
            fmt="ArrowStream",
        )


def recover(client: Client, owner: str) -> None:
    """Finish the dead loads that had reached the ledger, and discard the others.

    The caller holds `owner`'s lock, so any scratch table of that owner is a dead load's.
    """
    leftovers = client.query(
        "select name, metadata_modification_time < now() - interval 1 day from system.tables "
        "where database = {meta:String} and startsWith(name, {scratch:String})",
        {"meta": database("meta"), "scratch": _SCRATCH},
    ).result_rows
    for name, is_stale in leftovers:
        stream, its_owner, _ = name.removeprefix(_SCRATCH).split("_")
        scratch = f"{database('meta')}.{name}"
        is_committed = client.command(
            f"select count() from {database('stg')}.loaded_files "
            f"where landed_at in (select distinct landed_at from {scratch})"
        )
        if is_committed:
            client.command(
                f"""insert into {_raw(stream)} select * from {scratch}
                where (landed_at, origin_position) not in (
                    select landed_at, origin_position from {_raw(stream)}
                    where landed_at in (select distinct landed_at from {scratch})
                )"""
            )
        if is_committed or is_stale or its_owner == owner:
            client.command(f"drop table if exists {scratch}")


def _raw(stream: str) -> str:
    return f"{database('stg')}.{stream}_raw"
