"""Sends a file of flat records, in whichever form it has, for a mapping to turn into lines."""

import codecs
from collections.abc import Callable, Iterator
from datetime import datetime
from itertools import chain

import xxhash

from clickgate.common.errors import Refused
from clickgate.load import geo_database
from clickgate.load.delimited import Header, Rows, find_header
from clickgate.load.landing import Landing
from clickgate.load.ledger import Ledger, LoadedFile, line_hash
from clickgate.load.lines import BLOCK_BYTES, PROBED_LINES, first_lines, is_json_object
from clickgate.load.recognition import suggest_mapping
from clickgate.load.sources import Source
from clickgate.load.tables import TableReader
from clickgate.mapping.definition import Mapping
from clickgate.mapping.kinds import KINDS


def is_one_record_a_line(source: Source, mapping: Mapping) -> bool:
    with source.open(lambda _: None) as read:
        start = read(BLOCK_BYTES).removeprefix(codecs.BOM_UTF8)
    if source.kind in ("csv", "tsv", "txt", "") and start.strip():
        lines = first_lines(start, PROBED_LINES if source.kind in ("txt", "") else 1)
        is_text = any(map(mapping.reads_line, lines if mapping.line_format else lines[:1]))
        is_json = lines[0].lstrip().startswith(b"{") and any(map(is_json_object, lines))
        return is_json or (is_text and not find_header(source.origin, start, mapping))
    is_document = start.lstrip()[:1] == b"[" or bool(mapping.rows)
    return source.kind not in ("parquet", "mmdb") and not (source.kind == "json" and is_document)


def send_table(
    source: Source,
    mapping: Mapping,
    landed_at: datetime,
    ledger: Ledger,
    landing: Landing,
    on_position: Callable[[int], None],
) -> LoadedFile | None:
    content_hash, size = hash_of(source)
    filed_under = content_hash
    if ledger.has(source.stream, content_hash):
        return None

    reader = TableReader(landing.client, landing.table_scratch, source.origin)
    with source.open(on_position) as read:
        start = read(BLOCK_BYTES)
        if source.kind == "parquet":
            records = reader.parquet(start, read)
        elif source.kind == "json":
            records = reader.json_array(start, read, mapping.rows)
        elif source.kind == "mmdb" and mapping.kind == "geoip":
            ranges = geo_database.ranges_in(source.origin, source.blocks())
            records = reader.delimited(Header(geo_database.COLUMNS, ",", 0, 0), ranges)
        elif header := find_header(source.origin, start, mapping):
            # With the header, which the files of one export share.
            first_row = start[: header.size] + b"".join(start[header.size :].splitlines()[:1])
            filed_under = line_hash(first_row)
            loaded, last_batch = ledger.loaded_start(source, first_row, source.blocks())
            if loaded == size:
                return None
            # No further than was hashed: the file may be growing.
            content = _up_to(size, chain([start], iter(lambda: read(BLOCK_BYTES), b"")))
            rows = Rows(source.origin, header, content)
            records = reader.delimited(header, rows.after(loaded), keeps_blanks=bool(mapping.kind))
            if last_batch and rows.cut_line:
                landing.withdraw(last_batch, rows.cut_line)
        else:
            raise no_header(source, mapping, start)
    landed = landing.add_query(source.stream, source.origin, landed_at, records)
    return LoadedFile(
        source.stream, source.origin, filed_under, content_hash, size, landed, landed_at
    )


def hash_of(source: Source) -> tuple[str, int]:
    """And the content's size."""
    digest, size = xxhash.xxh3_128(), 0
    for block in source.blocks():
        digest.update(block)
        size += len(block)
    return digest.hexdigest(), size


def _up_to(size: int, blocks: Iterator[bytes]) -> Iterator[bytes]:
    for block in blocks:
        if size > 0:
            yield block[:size]
        size -= len(block)


def no_header(source: Source, mapping: Mapping, start: bytes) -> Refused:
    wanted = (
        ", ".join(
            mapping.sources_of(name)[0]
            for name in KINDS[mapping.kind].required
            if mapping.needs(name)
        )
        if mapping.kind
        else " or ".join(mapping.fields["event_timestamp"])
    )
    headerless = f", and its lines do not have {len(mapping.columns)} cells" * bool(mapping.columns)
    headerless += ", and no line fits the mapping's line_format" * bool(mapping.line_format)
    return Refused(
        f"{source.origin}: no header with {wanted} in its first rows{headerless}. "
        f"It must be UTF-8 text; it starts with {start[:60]!r}.{suggest_mapping(source, mapping)}"
    )
