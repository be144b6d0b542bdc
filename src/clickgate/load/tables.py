"""CSV, TSV, Parquet and JSON arrays: ClickHouse reads them, and each row becomes a JSON record."""

import codecs
import csv
import io
import json
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from clickhouse_connect.driver import Client
from clickhouse_connect.driver.binding import format_str, quote_identifier
from clickhouse_connect.driver.exceptions import DatabaseError, OperationalError

from clickgate.errors import Refused
from clickgate.load.lines import BLOCK_BYTES
from clickgate.mapping.definition import Mapping
from clickgate.settings import on_cluster

HEADER_WITHIN_ROWS = 20
Read = Callable[[int], bytes]


@dataclass(frozen=True)
class Header:
    names: list[str]
    delimiter: str
    # Up to and including the header.
    rows: int
    size: int


def find_header(start: bytes, mapping: Mapping) -> Header | None:
    """Of the first rows and the usual delimiters, the reading that fits the mapping best."""
    lines = start.splitlines(keepends=True)[:HEADER_WITHIN_ROWS]
    readings = [
        Header(names, delimiter, number, sum(map(len, lines[:number])))
        for delimiter in ",;\t|"
        for number, line in enumerate(lines, 1)
        for names in csv.reader(
            [line[:100_000].decode("utf-8-sig", "replace").rstrip("\r\n")], delimiter=delimiter
        )
    ]
    best = max(readings, key=lambda header: mapping.fit(header.names), default=None)
    return best if best and mapping.fit(best.names) else None


class TableReader:
    """Reads one file into `scratch`. Each method gives a query of `raw` and `origin_position`."""

    def __init__(self, client: Client, scratch: str, origin: str) -> None:
        self._client, self._scratch, self._origin = client, scratch, origin

    def delimited(self, header: Header, start: bytes, read: Read) -> str:
        names = [name.strip().lower() or f"column {n}" for n, name in enumerate(header.names, 1)]
        if repeated := {name for name in names if names.count(name) > 1}:
            raise Refused(f"{self._origin}: the header has {min(repeated)} more than once.")
        # An empty cell is '' and an absent one NULL, so one cell more shows a row that is too long.
        cells = [f"c{number}" for number in range(len(names) + 1)]
        options = {
            "format_csv_delimiter": header.delimiter,
            "format_csv_null_representation": "\x01",
            "input_format_csv_allow_variable_number_of_columns": 1,
            "input_format_csv_allow_cr_end_of_line": 1,
            "input_format_csv_empty_as_default": 0,
            "input_format_csv_detect_header": 0,
            "input_format_csv_allow_whitespace_or_tab_as_delimiter": header.delimiter == "\t",
        }
        body = chain([start[header.size :]], _blocks(read))
        self._fill(dict.fromkeys(cells, "Nullable(String)"), body, "CSV", options)

        row = f"_row + {header.rows}"
        filled = "concat({})".format(", ".join(f"ifNull({cell}, '')" for cell in cells))
        for fault, condition in {
            "is not UTF-8 text. Save the file as CSV UTF-8.": f"not isValidUTF8({filled})",
            "has more cells than the header. Is a delimiter in a value not quoted?": f"{cells[-1]} is not null",
            "has fewer cells than the header.": f"{cells[-2]} is null",
        }.items():
            query = f"select minOrNull({row}) from {self._scratch} where {condition} and trimBoth({filled}) != ''"
            if number := self._client.query(query).result_rows[0][0]:
                raise Refused(f"{self._origin}: row {number} {fault}")
        members = ", ".join(
            f"{format_str(n)}, ifNull({c}, '')" for n, c in zip(names, cells, strict=False)
        )
        return (
            f"select toJSONString(mapFilter((_, cell) -> cell != '', map({members}))) as raw, "
            f"{row} as origin_position from {self._scratch} where trimBoth({filled}) != ''"
        )

    def json_array(self, start: bytes, read: Read) -> str:
        body = chain([start.removeprefix(codecs.BOM_UTF8)], _blocks(read))
        self._fill({"record": "String"}, body, "JSONAsString", {})
        return f"select record as raw, _row as origin_position from {self._scratch}"

    def parquet(self, start: bytes, read: Read) -> str:
        # The columns are listed at the end of the file, which an archive cannot seek to.
        with tempfile.TemporaryFile() as file:
            file.writelines(chain([start], _blocks(read)))
            try:
                schema = pq.read_schema(file)
            except pa.ArrowException as error:
                raise Refused(f"{self._origin}: not a whole Parquet file ({error}).") from error
            empty = io.BytesIO()
            pq.write_table(schema.remove_metadata().empty_table(), empty)
            described = self._client.query(
                f"describe format(Parquet, unhex('{empty.getvalue().hex()}'))"
            )
            file.seek(0)
            self._fill(
                {row[0]: row[1] for row in described.result_rows}, _blocks(file.read), "Parquet", {}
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

    def _fill(
        self, types: dict[str, str], body: Iterator[bytes], kind: str, options: dict[str, Any]
    ) -> None:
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
                settings=options | in_order,
                fmt=kind,
            )
        except OperationalError:
            raise
        except DatabaseError as error:
            cause = str(error).partition("DB::Exception: ")[2].partition("\n")[0][:300]
            raise Refused(f"{self._origin}: cannot be read as {kind}. {cause}") from error


def _blocks(read: Read) -> Iterator[bytes]:
    return iter(lambda: read(BLOCK_BYTES), b"")
