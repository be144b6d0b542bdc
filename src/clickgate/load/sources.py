"""An event file, and how to read it whatever its compression."""

import gzip
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from backports import zstd

from clickgate.common.errors import Refused
from clickgate.load.lines import BLOCK_BYTES

RECORD_FILE = re.compile(
    r"\.(jsonl|ndjson|json|csv|tsv|txt|parquet|mmdb)(\.gz|\.zst|\.zip)?$", re.IGNORECASE
)
# Stands in for the stream of a file that a mapping reads.
RECORDS = "record"
_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {".gz": gzip.open, ".zst": zstd.open}
# zipfile raises RuntimeError for a password and for a method that it lacks.
_DAMAGE = (EOFError, gzip.BadGzipFile, zipfile.BadZipFile, zlib.error, zstd.ZstdError, RuntimeError)


@dataclass(frozen=True)
class Source:
    """One run of lines: a file, or a member of a zip archive."""

    stream: str
    path: Path
    origin: str
    size: int
    member: str | None = None

    @property
    def kind(self) -> str:
        """The format that the name tells. Segment's and Snowplow's files have none."""
        named = RECORD_FILE.search(self.member or "") or RECORD_FILE.search(self.path.name)
        return named[1].lower() if named else ""

    @contextmanager
    def open(self, on_position: Callable[[int], None]) -> Iterator[Callable[[int], bytes]]:
        """Give a function that reads decompressed bytes and reports progress within `size`."""
        with refusing(self.origin), ExitStack() as stack:
            if self.member:
                archive = stack.enter_context(zipfile.ZipFile(self.path))
                stored = stack.enter_context(archive.open(self.member))
            else:
                stored = stack.enter_context(self.path.open("rb"))
            content = stored
            if decompress := _DECOMPRESSORS.get(Path(self.member or self.path).suffix.lower()):
                if not self.size:
                    raise EOFError("it has no bytes")
                content = stack.enter_context(decompress(stored))

            def read(size: int) -> bytes:
                block = content.read(size)
                on_position(stored.tell())
                return block

            yield read

    def blocks(self) -> Iterator[bytes]:
        with self.open(lambda _: None) as read:
            yield from iter(lambda: read(BLOCK_BYTES), b"")


@contextmanager
def refusing(name: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise Refused(f"{name}: damaged archive ({error}).") from error
    except OSError as error:
        raise Refused(f"{name}: cannot be read ({error.strerror or error}).") from error
