"""The files at a path, a glob or an s3:// URL, listed without reading any of them."""

import glob
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from clickgate.common.errors import Refused

_WILDCARD = re.compile(r"[*?[]")


@dataclass(frozen=True)
class File:
    # Its absolute path, or its URL.
    address: str
    size: int
    modified_at: datetime
    # Changes whenever the content does.
    stamp: str

    @property
    def name(self) -> str:
        return self.address.rpartition("/")[2]

    @property
    def origin(self) -> str:
        return os.fsencode(self.address).decode(errors="replace")

    @contextmanager
    def on_disk(self) -> Iterator[Path]:
        yield Path(self.address)


def is_url(place: str) -> bool:
    return bool(re.match(r"\w+://", place))


def fixed_start(pattern: str) -> str:
    return _WILDCARD.split(pattern, maxsplit=1)[0]


def has_wildcard(place: str) -> bool:
    """A file that is there is meant, whatever its name."""
    return fixed_start(place) != place and (is_url(place) or not os.path.lexists(place))


def address_of(place: str) -> str:
    if not is_url(place):
        return str(Path(place).absolute())
    # Neither message repeats the URL, which may hold a secret.
    if not place.startswith("s3://"):
        raise Refused(f"Of URLs, only s3:// is read, and not {place.partition(':')[0]}://.")
    if not re.match(r"s3://[\w.-]+(/|$)", place):
        raise Refused(
            "An s3:// URL starts with a bucket's plain name. Credentials go in AWS_ACCESS_KEY_ID "
            "and AWS_SECRET_ACCESS_KEY, or in an AWS profile."
        )
    return place.rstrip("/")


def list_files(place: str, refusals: list[str], may_be_missing: bool) -> list[File]:
    """The file itself, or all below a folder, or below and at what a glob matches."""
    address = address_of(place)
    if is_url(address):
        from clickgate.load import s3

        return s3.list_objects(address)
    matches = glob.glob(place, recursive=True) if has_wildcard(place) else [place]  # noqa: PTH207
    matches = [match for match in matches if Path(match).exists()]
    if not (matches or may_be_missing):
        raise Refused(f"{place}: no such file or folder.")
    paths = {path for match in matches for path in _walk(Path(match).absolute(), refusals)}
    return list(map(_local, paths))


def _walk(top: Path, refusals: list[str]) -> Iterator[Path]:
    def unreadable(error: OSError) -> None:
        refusals.append(f"{error.filename}: {error.strerror}.")

    if not top.is_dir():
        yield top
        return
    for parent, folders, names in os.walk(top, onerror=unreadable, followlinks=True):
        folders[:] = [name for name in folders if not is_hidden(name)]
        yield from (Path(parent, name) for name in names)


def _local(path: Path) -> File:
    try:
        found = path.stat()
    except OSError:
        # It is refused when it is read, if it is wanted at all.
        return File(str(path), 0, datetime.now(UTC), "")
    # A copy that keeps the size and the time of the file that it replaces still moves the ctime.
    stamp = f"{found.st_size} {found.st_mtime_ns} {found.st_ctime_ns}"
    return File(str(path), found.st_size, datetime.fromtimestamp(found.st_mtime, UTC), stamp)


def is_hidden(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"
