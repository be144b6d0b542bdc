"""Finds the event files under the given paths, and opens them."""

import gzip
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any

from backports import zstd

from clickgate.errors import Refused
from clickgate.settings import STREAMS

_STREAM = re.compile(rf"({'|'.join(STREAMS)})_events", re.IGNORECASE)
_JSON_LINES = re.compile(r"\.(jsonl|ndjson)(\.gz|\.zst|\.zip)?$", re.IGNORECASE)
_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {".gz": gzip.open, ".zst": zstd.open}
# zipfile raises RuntimeError for a password and for a method that it lacks.
_DAMAGE = (EOFError, gzip.BadGzipFile, zipfile.BadZipFile, zlib.error, zstd.ZstdError, RuntimeError)
_NAMING = (
    "name it STREAM_events*.jsonl or .ndjson (plain, .gz, .zst or .zip), "
    f"where STREAM is one of {', '.join(STREAMS)}"
)


@dataclass(frozen=True)
class Source:
    """One run of lines: a file, or a member of a zip archive."""

    stream: str
    path: Path
    size: int
    member: str | None = None

    @property
    def origin(self) -> str:
        name = f"{self.path.absolute()}!{self.member}" if self.member else self.path.absolute()
        return os.fsencode(name).decode(errors="replace")

    @contextmanager
    def open(self, on_position: Callable[[int], None]) -> Iterator[Callable[[int], bytes]]:
        """Give a function that reads decompressed bytes and reports progress within `size`."""
        with _refusing(self.origin), ExitStack() as stack:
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


def find_sources(paths: Sequence[Path]) -> tuple[list[Source], list[str]]:
    """The sources in landing order, and a message for each file that is refused."""
    sources: list[Source] = []
    refusals: list[str] = []
    for path in paths:
        if not path.exists():
            raise Refused(f"{path}: no such file or folder.")
        files = _walk(path, refusals) if path.is_dir() else [path]
        if not files:
            refusals.append(f"{path}: no event file in this folder; {_NAMING}.")
        for file in files:
            try:
                sources += _sources_in(file)
            except Refused as refusal:
                refusals.append(str(refusal))
    return sources, refusals


def _walk(folder: Path, refusals: list[str]) -> list[Path]:
    def unreadable(error: OSError) -> None:
        refusals.append(f"{error.filename}: {error.strerror}.")

    files: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=unreadable, followlinks=True):
        folders[:] = [name for name in folders if not _is_hidden(name)]
        files += [Path(parent, name) for name in names if _looks_like_data(name)]
    # By number, so that hour=10 lands after hour=9 and its corrections win.
    return sorted(files, key=lambda file: re.sub(r"\d+", lambda n: n[0].zfill(20), str(file)))


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"


def _looks_like_data(name: str) -> bool:
    """Such a file is loaded or refused. Any other, a README say, is passed over."""
    return not _is_hidden(name) and bool(_STREAM.match(name) or _JSON_LINES.search(name))


def _sources_in(path: Path) -> list[Source]:
    with _refusing(str(path)):
        size = path.stat().st_size
        if not path.is_file():
            raise Refused(f"{path}: not a regular file.")
        if path.suffix.lower() != ".zip":
            return [Source(_stream_of(path.name, path), path, size)]
        with zipfile.ZipFile(path) as archive:
            members = [
                member
                for member in archive.infolist()
                if not member.is_dir() and not any(map(_is_hidden, Path(member.filename).parts))
            ]
    if len(members) > 1:
        members = [m for m in members if _looks_like_data(PurePosixPath(m.filename).name)]
    if not members:
        raise Refused(f"{path}: no event file in this archive.")
    sources = []
    for member in members:
        name = PurePosixPath(member.filename).name
        is_named = _STREAM.match(name) and _JSON_LINES.search(name)
        stream = _stream_of(name if is_named else path.name, path)
        sources.append(Source(stream, path, member.file_size, member.filename))
    return sources


def _stream_of(name: str, path: Path) -> str:
    stream = _STREAM.match(name)
    if not stream:
        raise Refused(f"{path}: unknown stream; {_NAMING}.")
    if not _JSON_LINES.search(name):
        raise Refused(f"{path}: unknown kind of file; {_NAMING}.")
    return stream[1].lower()


@contextmanager
def _refusing(name: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise Refused(f"{name}: damaged archive ({error}).") from error
    except OSError as error:
        raise Refused(f"{name}: cannot be read ({error.strerror or error}).") from error
