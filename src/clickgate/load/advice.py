"""Recognises flat records, to say which mapping fits a file that came without one."""

import codecs
import json
import re
from contextlib import suppress

import pyarrow as pa
import pyarrow.parquet as pq

from clickgate.common.errors import Refused
from clickgate.load.delimited import find_header
from clickgate.load.lines import BLOCK_BYTES
from clickgate.load.sources import Source
from clickgate.mapping.definition import Mapping, built_in


def names_in(source: Source, mapping: Mapping) -> list[str]:
    """The field names of the file's first record, read the way that the mapping would."""
    with suppress(Refused, ValueError, pa.ArrowException):
        if source.path.suffix.lower() == ".parquet":
            return list(pq.read_schema(source.path).names)
        with source.open(lambda _: None) as read:
            start = read(BLOCK_BYTES).removeprefix(codecs.BOM_UTF8)
        if first := re.match(rb"[\s\[]*(?={)", start):
            record, _ = json.JSONDecoder().raw_decode(start[first.end() :].decode(errors="replace"))
            return list(record)
        if header := find_header(start, mapping):
            return header.names
        if start.partition(b"\n")[0].count(b"\t") + 1 == len(mapping.columns):
            return mapping.columns
    return []


def suggest_mapping(source: Source) -> str:
    fits = {mapping.name: mapping.fit(names_in(source, mapping)) for mapping in built_in()}
    best = max(fits, key=fits.__getitem__)
    return f" It looks like flat events: load it with --mapping {best}." if fits[best] else ""
