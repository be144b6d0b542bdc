"""Sends a file of flat records, in whichever form it has, for a mapping to turn into lines."""

import codecs
from collections.abc import Callable, Iterator
from datetime import datetime
from itertools import chain

import xxhash

from clickgate.common.errors import Refused
from clickgate.load.delimited import Rows, find_header
from clickgate.load.landing import Landing
from clickgate.load.ledger import Ledger, LoadedFile, line_hash
from clickgate.load.lines import BLOCK_BYTES
from clickgate.load.sources import Source
from clickgate.load.tables import TableReader
from clickgate.mapping.definition import Mapping


def is_one_record_a_line(source: Source, mapping: Mapping) -> bool:
    with source.open(lambda _: None) as read:
        start = read(BLOCK_BYTES).removeprefix(codecs.BOM_UTF8)
    if source.kind in ("csv", "tsv", "txt") and start.strip():
        cells = start.lstrip(b"\r\n").partition(b"\n")[0].count(b"\t") + 1
        return cells == len(mapping.columns) and not find_header(start, mapping)
    return source.kind != "parquet" and not (source.kind == "json" and start.lstrip()[:1] == b"[")


def send_table(
    source: Source,
    mapping: Mapping,
    landed_at: datetime,
    ledger: Ledger,
    landing: Landing,
    on_position: Callable[[int], None],
) -> LoadedFile | None:
    def blocks() -> Iterator[bytes]:
        with source.open(lambda _: None) as read:
            yield from iter(lambda: read(BLOCK_BYTES), b"")

    digest, size = xxhash.xxh3_128(), 0
    for block in blocks():
        digest.update(block)
        size += len(block)
    filed_under = content_hash = digest.hexdigest()
    if ledger.has(source.stream, content_hash):
        return None

    reader = TableReader(landing.client, landing.table_scratch, source.origin)
    with source.open(on_position) as read:
        start = read(BLOCK_BYTES)
        if source.kind == "parquet":
            records = reader.parquet(start, read)
        elif source.kind == "json":
            records = reader.json_array(start, read)
        elif header := find_header(start, mapping):
            # With the header, which the files of one export share.
            first_row = start[: header.size] + b"".join(start[header.size :].splitlines()[:1])
            filed_under = line_hash(first_row)
            loaded, last_batch = ledger.loaded_start(source, first_row, blocks())
            if loaded == size:
                return None
            # No further than was hashed: the file may be growing.
            content = _up_to(size, chain([start], iter(lambda: read(BLOCK_BYTES), b"")))
            rows = Rows(source.origin, header, content)
            records = reader.delimited(header, rows.after(loaded))
            if last_batch and rows.cut_line:
                landing.withdraw(last_batch, rows.cut_line)
        else:
            raise no_time_column(source.origin, mapping, start)
    landed = landing.add_query(source.stream, source.origin, landed_at, records)
    return LoadedFile(
        source.stream, source.origin, filed_under, content_hash, size, landed, landed_at
    )


def _up_to(size: int, blocks: Iterator[bytes]) -> Iterator[bytes]:
    for block in blocks:
        if size > 0:
            yield block[:size]
        size -= len(block)


def no_time_column(origin: str, mapping: Mapping, start: bytes) -> Refused:
    wanted = " or ".join(mapping.fields["event_timestamp"])
    headerless = f", and its lines do not have {len(mapping.columns)} cells" * bool(mapping.columns)
    return Refused(
        f"{origin}: no header with {wanted} in its first rows{headerless}. "
        f"It must be UTF-8 text; it starts with {start[:60]!r}."
    )
