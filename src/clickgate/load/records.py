"""Sends a file of flat records, in whichever form it has, for a mapping to turn into lines."""

import codecs
from collections.abc import Callable
from datetime import datetime

import xxhash

from clickgate.errors import Refused
from clickgate.load.landing import Landing
from clickgate.load.ledger import Ledger, LoadedFile
from clickgate.load.lines import BLOCK_BYTES
from clickgate.load.sources import Source
from clickgate.load.tables import TableReader, find_header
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
    digest, size = xxhash.xxh3_128(), 0
    with source.open(lambda _: None) as read:
        while block := read(BLOCK_BYTES):
            digest.update(block)
            size += len(block)
    if ledger.has(source.stream, digest.hexdigest()):
        return None

    reader = TableReader(landing.client, landing.table_scratch, source.origin)
    with source.open(on_position) as read:
        start = read(BLOCK_BYTES)
        if source.kind == "parquet":
            records = reader.parquet(start, read)
        elif source.kind == "json":
            records = reader.json_array(start, read)
        elif header := find_header(start, mapping):
            records = reader.delimited(header, start, read)
        else:
            raise no_time_column(source.origin, mapping, start)
    landed = landing.add_query(source.stream, source.origin, landed_at, records)
    content_hash = digest.hexdigest()
    return LoadedFile(
        source.stream, source.origin, content_hash, content_hash, size, landed, landed_at
    )


def no_time_column(origin: str, mapping: Mapping, start: bytes) -> Refused:
    wanted = " or ".join(mapping.fields["event_timestamp"])
    headerless = f", and its lines do not have {len(mapping.columns)} cells" * bool(mapping.columns)
    return Refused(
        f"{origin}: no header with {wanted} in its first rows{headerless}. "
        f"It must be UTF-8 text; it starts with {start[:60]!r}."
    )
