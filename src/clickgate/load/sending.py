"""The lines of event files, for a sender other than `load`."""

import io
from collections.abc import Iterator, Sequence

from clickgate.load.lines import whole_lines
from clickgate.load.loader import probe
from clickgate.load.sources import Source


def lines_of(sources: Sequence[Source]) -> Iterator[bytes]:
    for source in sources:
        with source.open(lambda _: None) as read:
            for block in whole_lines(read):
                yield from (line.rstrip(b"\r\n") for line in io.BytesIO(block) if line.strip())


def check_readable(sources: Sequence[Source]) -> None:
    """Before anything is sent, because a message cannot be taken back."""
    for source in sources:
        with source.open(lambda _: None) as read:
            blocks = whole_lines(read)
            probe(source, blocks)
            for _ in blocks:
                pass
