"""Recognises flat records, to say which built-in mapping fits them."""

import codecs
import json
import re
from contextlib import suppress
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from clickgate.common.errors import Refused
from clickgate.load.delimited import find_header
from clickgate.load.lines import BLOCK_BYTES
from clickgate.load.sources import Source
from clickgate.mapping.definition import Mapping
from clickgate.mapping.reading import built_in


def suggest_mapping(source: Source, tried: Mapping | None = None) -> str:
    """A sentence to add to a refusal, or nothing."""
    best = None
    with suppress(Refused, ValueError, OSError, pa.ArrowException):
        if source.path.suffix.lower() == ".parquet":
            rows = next(pq.ParquetFile(source.path).iter_batches(1)).to_pylist()
            start = json.dumps(rows[0], default=str).encode()
        else:
            with source.open(lambda _: None) as read:
                start = read(BLOCK_BYTES)
        best = fitting_mapping(start)
    if not best or (tried and (tried.kind or tried.name == best)):
        return ""
    return f" It looks like flat events: load it with --mapping {best}."


def fitting_mapping(start: bytes) -> str | None:
    """The one that reads the most of the record or the header with which these bytes start."""
    start = start.removeprefix(codecs.BOM_UTF8)
    fits = {mapping.name: mapping.fit(_names_in(start, mapping)) for mapping in built_in()}
    best = max(fits, key=fits.__getitem__)
    # Many a table has a `time`.
    return best if fits[best] > 1 else None


def _names_in(start: bytes, mapping: Mapping) -> list[str]:
    if first := re.match(rb"[\s\[]*(?={)", start):
        with suppress(ValueError, RecursionError):
            record, _ = json.JSONDecoder().raw_decode(start[first.end() :].decode(errors="replace"))
            calls = record.get(mapping.calls)
            return _names_of(calls[0] if calls and isinstance(calls, list) else record)
        return []
    if header := find_header(start, mapping):
        return header.names
    if mapping.reads_line(start.partition(b"\n")[0]):
        return mapping.columns or list(re.compile(mapping.line_format).groupindex)
    return []


def _names_of(record: Any) -> list[str]:
    """Two levels deep, since several trackers have `properties` and little else."""
    names = []
    for name, value in record.items() if isinstance(record, dict) else ():
        with suppress(ValueError, TypeError):
            value = json.loads(value)
        names += [f"{name}.{key}" for key in value] if isinstance(value, dict) else [name]
    return names
