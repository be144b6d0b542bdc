"""Knows a vendor's file by its columns or fields, and so the built-in mapping that reads it."""

import codecs
import json
import re
from contextlib import suppress
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from clickgate.common.errors import Refused
from clickgate.load.delimited import header_readings
from clickgate.load.lines import BLOCK_BYTES, first_lines
from clickgate.load.sources import Source
from clickgate.mapping.definition import Mapping, plain_name
from clickgate.mapping.kinds import KINDS
from clickgate.mapping.paths import as_regex
from clickgate.mapping.reading import built_in, table_mapping

# A log may start with a broken line.
_LINES = 5
_OWN_KINDS = ("orders", "ad_spend", "exchange_rates")


def start_of(source: Source) -> bytes:
    """Of Parquet, its first row as JSON."""
    if source.kind != "parquet":
        with source.open(lambda _: None) as read:
            return read(BLOCK_BYTES).removeprefix(codecs.BOM_UTF8)
    try:
        with source.seekable() as file:
            batches = pq.ParquetFile(file).iter_batches(1)
            return next((json.dumps(b.to_pylist()[0], default=str).encode() for b in batches), b"")
    except (pa.ArrowException, OSError, ValueError) as error:
        raise Refused(f"{source.origin}: not a whole Parquet file ({error}).") from error


def recognised(origin: str, start: bytes) -> Mapping | None:
    """A built-in mapping, else that of a table with our own column names."""
    readings = [set(map(plain_name, names)) for names in _readings(origin, start)]

    def has_all(patterns: list[str]) -> bool:
        regexes = [re.compile(as_regex([plain_name(pattern)])) for pattern in patterns]
        return any(all(any(map(regex.match, names)) for regex in regexes) for names in readings)

    for mapping in built_in().values():
        if any(map(has_all, mapping.recognised_by)):
            return mapping
    for kind in _OWN_KINDS:
        if has_all(list(KINDS[kind].required)):
            return table_mapping(kind)
    lines = first_lines(start, _LINES)
    return next((own for own in built_in().values() if any(map(own.reads_line, lines))), None)


def suggest_mapping(source: Source, tried: Mapping | None = None) -> str:
    """A sentence to add to a refusal, or nothing."""
    best = None
    with suppress(Refused):
        best = fitting_mapping(start_of(source))
    if not best or (tried and (tried.name.partition("@")[0] == built_in()[best].name)):
        return ""
    if tried and tried.kind and not built_in()[best].kind:
        return ""
    return (
        f" It looks like {built_in()[best].kind or 'flat events'}: load it with --mapping {best}."
    )


def fitting_mapping(start: bytes) -> str | None:
    """The one that knows these bytes, else the one for events that reads the most of them."""
    known, readings = recognised("", start), _readings("", start)
    fits = {
        name: 1000
        if mapping is known
        else 0
        if mapping.kind
        else max(map(mapping.fit, readings), default=0)
        for name, mapping in built_in().items()
    }
    best = max(fits, key=fits.__getitem__)
    # Many a table has a `time`.
    return best if fits[best] > 1 else None


def _readings(origin: str, start: bytes) -> list[list[str]]:
    """The names that its first records have, or that its header may have."""
    text = start.decode(errors="replace")
    places = [found.end() for found in re.finditer(r"\A[\s\[]*(?={)|\n(?={)", text)][:_LINES]
    if not places:
        return [header.names for header in header_readings(origin, start)]
    # The record may be a list of calls or rows, and too long to read whole.
    for key in filter(None, {own.calls or own.rows for own in built_in().values()}):
        if listed := re.search(rf'"{key}"\s*:\s*\[\s*(?={{)', text):
            places.append(listed.end())
    readings = []
    for place in places:
        with suppress(ValueError, RecursionError):
            readings.append(_names_of(json.JSONDecoder().raw_decode(text, place)[0]))
    return readings


def _names_of(record: dict[str, Any]) -> list[str]:
    """Two levels deep, since several trackers have `properties` and little else."""
    names = list(record)
    for name, value in record.items():
        with suppress(ValueError, TypeError):
            value = json.loads(value)
        names += [f"{name}.{key}" for key in value] if isinstance(value, dict) else []
    return names
