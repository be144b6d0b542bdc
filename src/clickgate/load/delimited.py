"""Cuts CSV and TSV into rows, so that a stray quote never makes one row of several."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from clickgate.common.errors import Refused
from clickgate.load.lines import KEPT_LINE_BYTES
from clickgate.mapping.definition import Mapping
from clickgate.mapping.kinds import KINDS
from clickgate.mapping.rules import rule

HEADER_WITHIN_ROWS = 20
MAX_COLUMNS = 2000
_TIME = re.compile(r'[" ]*(\d{1,4}[-./]\d\d?[-./]\d{1,4}|\d{8})')
csv.field_size_limit(KEPT_LINE_BYTES)

# Its number, its text without the ending, that ending, and the position in the file where the ending starts.
_Line = tuple[int, str, str, int]


@dataclass(frozen=True)
class Header:
    names: list[str]
    delimiter: str
    # Up to and including the header.
    rows: int
    size: int


def header_readings(origin: str, start: bytes) -> list[Header]:
    """Each of the first rows as a header, with each of the usual delimiters."""
    lines = start.splitlines(keepends=True)[:HEADER_WITHIN_ROWS]
    readings = [
        Header(names, delimiter, number, sum(map(len, lines[:number])))
        for delimiter in ",;\t|"
        for number, line in enumerate(lines, 1)
        for names in csv.reader(
            [line.decode("utf-8-sig", "replace").rstrip("\r\n")],
            delimiter=delimiter,
            skipinitialspace=True,
        )
    ]
    for header in readings:
        # Only a first line, as a later one may be the inside of a quoted cell.
        if header.rows == 1 and len(header.names) > MAX_COLUMNS and start[:1] not in b"{[":
            raise too_wide(origin)
    return readings


def too_wide(origin: str) -> Refused:
    return Refused(f"{origin}: has more than {MAX_COLUMNS:,} columns. Export fewer of them.")


def find_header(origin: str, start: bytes, mapping: Mapping) -> Header | None:
    """The reading that fits best. A table with no header goes by the order of its columns, if known."""
    readings = header_readings(origin, start)
    best = max(readings, key=lambda header: mapping.fit(header.names), default=None)
    if best and mapping.fit(best.names):
        return best
    order = mapping.columns or list(KINDS[mapping.kind].order) if mapping.kind else []
    widths = (
        Header(order, h.delimiter, 0, 0)
        for h in readings
        if h.rows == 1 and len(h.names) == len(order)
    )
    return next(widths, None) if order else None


class Rows:
    def __init__(self, origin: str, header: Header, blocks: Iterator[bytes]) -> None:
        self._origin, self._header = origin, header
        self._delimiter, self._width = header.delimiter, len(header.names)
        self._lines = self._read_lines(blocks)
        self._put_back: deque[_Line] = deque()
        # The line of a row that was loaded before it was whole.
        self.cut_line = 0

    def after(self, loaded_bytes: int) -> Iterator[tuple[int, list[str]]]:
        """The line number and the cells of each row that is not blank, and ends past those bytes."""
        previous_end = self._header.size
        while line := self._next_line():
            number, text, _, end = line
            if '"' in text:
                cells, end = self._unquote(line)
            else:
                cells = text.split(self._delimiter)
            was_cut, previous_end = previous_end < loaded_bytes < end, end + len(line[2])
            if end <= loaded_bytes or not any(map(str.strip, cells)):
                continue
            if was_cut:
                self.cut_line = number
            if len(cells) > self._width:
                raise self._refusal(
                    number, "has more cells than the header. Is a delimiter in a value not quoted?"
                )
            if len(cells) < self._width and re.match(rule("totals_label"), cells[0].strip()):
                cells += [""] * (self._width - len(cells))
            if len(cells) < self._width:
                raise self._refusal(number, "has fewer cells than the header.")
            yield number, cells

    def _unquote(self, first: _Line) -> tuple[list[str], int]:
        taken = [first]

        def texts() -> Iterator[str]:
            yield first[1] + first[2]
            while line := self._next_line():
                taken.append(line)
                yield line[1] + line[2]

        try:
            cells = self._cells(texts())
        except csv.Error:
            cells = None
        # Lines that are rows without the quotes: two stray ones are likelier than such a cell.
        are_rows = first[1].count(self._delimiter) >= self._width - 1 and any(
            text.count(self._delimiter) >= self._width - 1
            and any(map(_TIME.match, text.split(self._delimiter)))
            for _, text, _, _ in taken[1:]
        )
        plain = first[1].split(self._delimiter)
        # Most programs write TSV without quoting, so there a quote may be just a character.
        may_be_plain = self._delimiter == "\t" and len(plain) == self._width
        if cells is not None and not are_rows and (len(cells) == self._width or not may_be_plain):
            return cells, taken[-1][3]
        self._put_back.extendleft(reversed(taken[1:]))
        if may_be_plain:
            return plain, first[3]
        if cells is not None:
            raise self._refusal(
                first[0],
                f"has a quote that closes only on line {taken[-1][0]}, and would make one cell of "
                "what look like rows. Remove the stray quotes, or the line breaks if it is one cell.",
            )
        try:
            # Columns that are padded with spaces.
            unpadded = re.sub(f'" +(?=[{self._delimiter}]|$)', '"', first[1])
            return self._cells(iter([unpadded])), first[3]
        except csv.Error:
            raise self._refusal(
                first[0],
                "has a quote that opens a cell and does not close at the cell's end. "
                'Close it, or quote the cell and write each quote in it as "".',
            ) from None

    def _cells(self, texts: Iterator[str]) -> list[str]:
        return next(
            csv.reader(texts, delimiter=self._delimiter, skipinitialspace=True, strict=True)
        )

    def _next_line(self) -> _Line | None:
        return self._put_back.popleft() if self._put_back else next(self._lines, None)

    def _read_lines(self, blocks: Iterator[bytes]) -> Iterator[_Line]:
        number = position = 0
        rest = b""
        for block in chain(blocks, [b""]):
            lines = (rest + block).splitlines(keepends=True)
            rest = lines.pop() if block else b""
            for line in lines:
                number += 1
                content = line.rstrip(b"\r\n")
                if number > self._header.rows:
                    try:
                        text = content.decode("utf-8" if number > 1 else "utf-8-sig")
                    except UnicodeDecodeError:
                        cause = "is not UTF-8 text. Save the file as CSV UTF-8."
                        raise self._refusal(number, cause) from None
                    yield number, text, line[len(content) :].decode(), position + len(content)
                position += len(line)
            if len(rest) > KEPT_LINE_BYTES:
                raise self._refusal(number + 1, f"is longer than {KEPT_LINE_BYTES // 2**20} MiB.")

    def _refusal(self, number: int, cause: str) -> Refused:
        return Refused(f"{self._origin}: line {number} {cause}")
