"""Collects a load in scratch tables, and hands it to STG only when it is complete."""

import uuid
from collections import Counter, defaultdict, deque
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import date, datetime
from itertools import product
from types import TracebackType

import numpy as np
import pyarrow as pa
from clickhouse_connect.driver import Client
from clickhouse_connect.driver.binding import format_str

from clickgate.common.settings import STREAMS, TABLES, database, on_cluster
from clickgate.load.sources import RECORDS
from clickgate.mapping.definition import Mapping
from clickgate.mapping.store import streams_of, write_lines
from clickgate.redaction.lines import keep_out
from clickgate.tables import SCRATCH, has_table, in_parts

BATCH_BYTES = 48 * 2**20
PARALLEL_INSERTS = 4
LZ4 = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)


class Landing:
    def __init__(self, client: Client, mapping: Mapping | None = None) -> None:
        self.client = client
        self._mapping = mapping
        # The date of the table that is being sent.
        self.day: date | None = None
        self._suffix = uuid.uuid4().hex
        self.table_scratch = f"{database('meta')}.{SCRATCH}cells_{self._suffix}"
        self.scratch: dict[str, str] = {}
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
        if self._mapping and self._mapping.kind:
            day = pa.scalar(self.day, pa.date32()).cast(pa.timestamp("ms", "UTC"))
            lines = lines.append_column("broker_at", pa.repeat(day, rows))
        pending.append(lines.append_column("origin", origins).append_column("landed_at", stamps))
        self._pending_bytes[stream] += pending[-1].get_total_buffer_size()
        if self._pending_bytes[stream] >= BATCH_BYTES:
            self._send(stream)

    def add_query(self, stream: str, origin: str, landed_at: datetime, records: str) -> int:
        """Add the `raw` and `origin_position` rows of a query, and count them."""
        scratch, stamp = self._scratch_for(stream), time_literal(landed_at)
        day = f"toDateTime64('{self.day}', 3, 'UTC')" if self.day else "null"
        self.client.command(
            f"insert into {scratch} (raw, origin_position, origin, landed_at, broker_at) "
            f"select raw, origin_position, {format_str(origin)}, {stamp}, {day} from ({records})",
            settings={"date_time_output_format": "iso"},
        )
        return int(
            self.client.query(
                f"select count() from {scratch} where landed_at = {stamp}"
            ).result_rows[0][0]
        )

    def withdraw(self, landed_at: datetime, line: int) -> None:
        """Take back a row that was loaded half written. Cut in its last cell, it passed for whole."""
        batch = f"landed_at = {time_literal(landed_at)}"
        row = f"{batch} and origin_position = {line}"
        for table in (self._scratch_for(RECORDS), *map(_raw, (RECORDS, *STREAMS))):
            self.client.command(f"alter table {table} delete where {row}")
        # A build reads a batch again if its count has changed, but not if nothing is left of it.
        for stream in STREAMS:
            parsed = f"{database('ods')}.{stream}_line"
            if has_table(self.client, parsed) and self.client.command(
                f"select count() > 0 and (select count() from {_raw(stream)} where {batch}) = 0 "
                f"from {parsed} where {row}"
            ):
                self.client.command(f"alter table {parsed} delete where {row}")

    def flush(self) -> None:
        for stream in list(self._pending):
            self._send(stream)
        while self._inserts:
            self._inserts.popleft().result()

    def finish(self, refused: list[datetime]) -> Counter[str]:
        """Wait for every insert, take out what refused files had sent, and map the records.

        Gives the counts of erased people's lines.
        """
        self.flush()
        stamps = [pa.scalar(at, pa.timestamp("us", "UTC")).value for at in refused]
        for some, scratch in product(in_parts(stamps), self.scratch.values()):
            self.client.command(
                f"alter table {scratch} delete "
                "where toUnixTimestamp64Micro(landed_at) in {stamps:Array(Int64)}",
                {"stamps": some},
            )
        self.client.command(f"drop table if exists {self.table_scratch}{on_cluster()}")
        if self._mapping and RECORDS in self.scratch:
            lines = {stream: self._scratch_for(stream) for stream in streams_of(self._mapping)}
            write_lines(self.client, self._mapping, self.scratch[RECORDS], lines)
        return keep_out(self.client, dict(self.scratch), lambda: self._scratch_for(TABLES))

    def discard(self) -> None:
        for scratch in self.scratch.values():
            self.client.command(f"drop table {scratch}{on_cluster()}")

    def publish(self) -> None:
        # Browser lines last, so that a build in between finds no event without its click.
        for stream in sorted(self.scratch, key=lambda stream: stream == "browser"):
            self.client.command(
                f"alter table {_raw(stream)} attach partition all from {self.scratch[stream]}"
            )
            self.client.command(f"drop table {self.scratch[stream]}{on_cluster()}")

    def _send(self, stream: str) -> None:
        self._scratch_for(stream)
        del self._pending_bytes[stream]
        while len(self._inserts) > PARALLEL_INSERTS:
            self._inserts.popleft().result()
        self._inserts.append(self._pool.submit(self._insert, stream, self._pending.pop(stream)))

    def _scratch_for(self, stream: str) -> str:
        if stream in self.scratch:
            return self.scratch[stream]
        scratch = self.scratch[stream] = f"{database('meta')}.{SCRATCH}{stream}_{self._suffix}"
        self.client.command(
            f"create table {scratch}{on_cluster()} as {_raw(stream)} "
            "settings min_parts_to_merge_at_once = 99"
        )
        # The engine takes off the line ending, which spares this process a copy of each line.
        self.client.command(
            f"alter table {scratch} add column line String ephemeral, "
            "modify column raw default trimRight(line, '\\r\\n'), "
            f"modify column mapping default {format_str(self._mapping.name if self._mapping else '')}"
        )
        return scratch

    def _insert(self, stream: str, tables: list[pa.Table]) -> None:
        sink = pa.BufferOutputStream()
        with pa.ipc.new_stream(sink, tables[0].schema, options=LZ4) as writer:
            for table in tables:
                writer.write_table(table)
        self.client.raw_insert(
            self.scratch[stream],
            tables[0].column_names,
            iter([memoryview(sink.getvalue())]),  # type: ignore[arg-type]
            fmt="ArrowStream",
        )


def recover(client: Client, leftovers: list[str]) -> None:
    """Finish the dead loads that had reached the ledger, and discard the others."""
    for table in sorted(leftovers, key=lambda table: f"{SCRATCH}browser" in table):
        prefix = f"{database('meta')}.{SCRATCH}"
        stream = table.removeprefix(prefix).partition("_")[0]
        # Under a new name, so that a load which was only paused cannot attach it as well.
        scratch = f"{prefix}{stream}_{uuid.uuid4().hex}"
        client.command(f"rename table {table} to {scratch}{on_cluster()}")
        batches = f"landed_at in (select distinct landed_at from {scratch})"
        if _is_for_stg(client, scratch) and client.command(
            f"select count() from {database('stg')}.loaded_files where {batches}"
        ):
            client.command(
                f"""insert into {_raw(stream)} select * from {scratch}
                where (landed_at, origin_position) not in (
                    select landed_at, origin_position from {_raw(stream)} where {batches}
                )"""
            )
        client.command(f"drop table {scratch}{on_cluster()}")


def _is_for_stg(client: Client, scratch: str) -> bool:
    """By the column that `Landing` adds. A name cannot tell: format 1 kept a file's cells in `table`."""
    columns = client.query(f"describe table {scratch}").named_results()
    return any(column["default_type"] == "EPHEMERAL" for column in columns)


def time_literal(instant: datetime) -> str:
    return f"toDateTime64('{instant:%F %T.%f}', 6, 'UTC')"


def _raw(stream: str) -> str:
    return f"{database('stg')}.{stream}_raw"
