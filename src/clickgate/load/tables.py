"""CSV, TSV, Parquet and JSON arrays: each row becomes a JSON record, in ClickHouse."""

import codecs
import io
import json
import tempfile
from collections.abc import Callable, Iterator
from itertools import chain, islice

import pyarrow as pa
import pyarrow.parquet as pq
from clickhouse_connect.driver import Client
from clickhouse_connect.driver.binding import format_str, quote_identifier
from clickhouse_connect.driver.exceptions import DatabaseError, OperationalError

from clickgate.common.errors import Refused
from clickgate.common.settings import on_cluster
from clickgate.load.delimited import MAX_COLUMNS, Header, too_wide
from clickgate.load.landing import LZ4
from clickgate.load.lines import BLOCK_BYTES
from clickgate.mapping.extraction import without_nulls

_ROWS = pa.schema({"line": pa.uint64(), "cells": pa.list_(pa.string())})
Read = Callable[[int], bytes]


class TableReader:
    """Reads one file into `scratch`. Each method gives a query of `raw` and `origin_position`."""

    def __init__(self, client: Client, scratch: str, origin: str) -> None:
        self._client, self._scratch, self._origin = client, scratch, origin

    def delimited(
        self, header: Header, rows: Iterator[tuple[int, list[str]]], keeps_blanks: bool = False
    ) -> str:
        if len(header.names) > MAX_COLUMNS:
            raise too_wide(self._origin)
        names = [name.strip().lower() or f"column {n}" for n, name in enumerate(header.names, 1)]
        if repeated := {name for name in names if names.count(name) > 1}:
            raise Refused(f"{self._origin}: the header has {min(repeated)} more than once.")
        # Spooled, so that a refusal comes before the insert and not in the middle of it.
        with tempfile.TemporaryFile() as file:
            with pa.ipc.new_stream(file, _ROWS, options=LZ4) as writer:
                while some := list(islice(rows, 5000)):
                    writer.write_batch(pa.record_batch(list(zip(*some, strict=True)), _ROWS))
            file.seek(0)
            types = {"line": "UInt64", "cells": "Array(String)"}
            self._fill(types, _blocks(file.read), "ArrowStream")
        values = "arrayMap(cell -> trimBoth(cell, ' \\t'), cells)"
        cells = without_nulls(f"mapFromArrays([{', '.join(map(format_str, names))}], {values})")
        return (
            f"select toJSONString(mapFilter((_, cell) -> {keeps_blanks} or cell != '', {cells})) as raw, "
            f"line as origin_position from {self._scratch}"
        )

    def json_array(self, start: bytes, read: Read, within: str = "") -> str:
        """Also objects one after another. One that has the list `within` stands for its items."""
        body = chain([start.removeprefix(codecs.BOM_UTF8)], _blocks(read))
        self._fill({"record": "String"}, body, "JSONAsString")
        if not within:
            return f"select record as raw, _row as origin_position from {self._scratch}"
        key = format_str(within)
        items = (
            f"if(JSONType(record, {key}) = 'Array', JSONExtractArrayRaw(record, {key}), [record])"
        )
        return (
            f"select raw, row_number() over (order by _row, n) as origin_position from {self._scratch} "
            f"array join {items} as raw, arrayEnumerate({items}) as n"
        )

    def parquet(self, start: bytes, read: Read) -> str:
        # The columns are listed at the end of the file, which an archive cannot seek to.
        with tempfile.TemporaryFile() as file:
            file.writelines(chain([start], _blocks(read)))
            try:
                schema = pq.read_schema(file)
            except pa.ArrowException as error:
                raise Refused(f"{self._origin}: not a whole Parquet file ({error}).") from error
            if len(schema) > MAX_COLUMNS:
                raise too_wide(self._origin)
            empty = io.BytesIO()
            pq.write_table(schema.remove_metadata().empty_table(), empty)
            described = self._client.query(
                f"describe format(Parquet, unhex('{empty.getvalue().hex()}'))"
            )
            file.seek(0)
            self._fill(
                {row[0]: row[1] for row in described.result_rows}, _blocks(file.read), "Parquet"
            )

        def cell(column: pa.Field) -> str:
            name = f"source.{quote_identifier(column.name)}"
            # A time without a zone must stay without, for the mapping's zone to apply.
            is_naive = pa.types.is_timestamp(column.type) and not column.type.tz
            value = f"toString({name}, 'UTC')" if is_naive else name
            key = format_str(json.dumps(column.name.lower()) + ":")
            return f"{key}, ifNull(toJSONString({value}), 'null')"

        members = ", ',', ".join(map(cell, schema))
        return (
            f"select concat('{{', {members}, '}}') as raw, _row as origin_position "
            f"from {self._scratch} as source"
        )

    def _fill(self, types: dict[str, str], body: Iterator[bytes], kind: str) -> None:
        columns = ", ".join(f"{quote_identifier(name)} {type_}" for name, type_ in types.items())
        self._client.command(
            f"create or replace table {self._scratch}{on_cluster()} "
            f"({columns}, _row UInt64 default rowNumberInAllBlocks() + 1) "
            f"engine = {'Replicated' if on_cluster() else ''}MergeTree order by _row"
        )
        in_order = {"max_insert_threads": 1, "input_format_parquet_preserve_order": 1}
        try:
            self._client.raw_insert(
                self._scratch,
                list(types),
                body,  # type: ignore[arg-type]
                settings=in_order,
                fmt=kind,
            )
        except OperationalError:
            raise
        except DatabaseError as error:
            cause = str(error).partition("DB::Exception: ")[2].partition("\n")[0][:300]
            raise Refused(f"{self._origin}: cannot be read as {kind}. {cause}") from error


def _blocks(read: Read) -> Iterator[bytes]:
    return iter(lambda: read(BLOCK_BYTES), b"")
