"""An event file, and how to read it whatever its compression."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
from backports import zstd

from clickgate.common.errors import Refused
from clickgate.load.lines import BLOCK_BYTES
from clickgate.load.workbooks import sheets_of

COMPRESSED = r"\.(gz|zst|br|lz4|sz|snappy|bz2|xz|zip)"
RECORD_FILE = re.compile(
    rf"\.(jsonl|ndjson|json|csv|tsv|txt|parquet|mmdb|xlsx?)({COMPRESSED})?$", re.IGNORECASE
)
# Stands in for the stream of a file that a mapping reads.
RECORDS = "record"
_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".zst": zstd.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".br": lambda stored: pa.CompressedInputStream(stored, "brotli"),
    ".lz4": lambda stored: pa.CompressedInputStream(stored, "lz4"),
}
# zipfile raises RuntimeError for a password and for a method that it lacks.
_DAMAGE = (
    EOFError,
    gzip.BadGzipFile,
    zipfile.BadZipFile,
    zlib.error,
    zstd.ZstdError,
    lzma.LZMAError,
    RuntimeError,
)


@dataclass(frozen=True)
class Source:
    """One run of lines: a file, a member of a zip archive, or a sheet."""

    stream: str
    path: Path
    origin: str
    size: int
    member: str | None = None
    sheet: str | None = None

    @property
    def kind(self) -> str:
        """The format that the name tells. Segment's and Snowplow's files have none."""
        if self.sheet is not None:
            return "csv"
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
            start, suffix = stored.read(4), Path(self.member or self.path).suffix.lower()
            stored.seek(0)
            content: Any = stored
            # PostHog's Parquet is compressed inside, and only named after that.
            if suffix in _DECOMPRESSORS and start != b"PAR1":
                if not self.size:
                    raise EOFError("it has no bytes")
                content = stack.enter_context(_DECOMPRESSORS[suffix](stored))
            elif suffix in (".sz", ".snappy") and start != b"PAR1":
                raise Refused(f"{self.origin}: Snappy is read only within Parquet. Choose gzip.")
            if self.sheet is not None:
                content = io.BytesIO(sheets_of(self.origin, content.read())[self.sheet])
            content = io.BufferedReader(content)
            if content.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
                content = codecs.EncodedFile(content, "utf-8", "utf-16")

            def read(size: int) -> bytes:
                block: bytes = content.read(size)
                on_position(stored.tell())
                return block

            yield read

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """Parquet lists its columns at its end, which an archive cannot seek to."""
        with tempfile.TemporaryFile() as file:
            file.writelines(self.blocks())
            yield file

    def blocks(self) -> Iterator[bytes]:
        with self.open(lambda _: None) as read:
            yield from iter(lambda: read(BLOCK_BYTES), b"")


@contextmanager
def refusing(name: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise Refused(f"{name}: damaged archive ({error}).") from error
    except UnicodeError as error:
        raise Refused(f"{name}: starts as UTF-16 text, and is not that throughout.") from error
    except OSError as error:
        raise Refused(f"{name}: cannot be read ({error.strerror or error}).") from error
