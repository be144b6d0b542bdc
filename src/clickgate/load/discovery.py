"""Finds the event files under the given paths."""

import os
import re
import zipfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from clickgate.common.errors import Refused
from clickgate.common.settings import STREAMS
from clickgate.load.advice import suggest_mapping
from clickgate.load.sources import RECORD_FILE, RECORDS, Source, refusing

_STREAM = re.compile(rf"({'|'.join(STREAMS)})_events", re.IGNORECASE)
_JSON_LINES = re.compile(r"\.(jsonl|ndjson)(\.gz|\.zst|\.zip)?$", re.IGNORECASE)
_NAMING = (
    "name it STREAM_events*.jsonl or .ndjson (plain, .gz, .zst or .zip), "
    f"where STREAM is one of {', '.join(STREAMS)}"
)


def find_sources(
    paths: Sequence[Path], are_records: bool = False
) -> tuple[list[Source], list[str]]:
    """The sources in landing order, and a message for each file that is refused."""
    sources: list[Source] = []
    refusals: list[str] = []
    for path in paths:
        if not path.exists():
            raise Refused(f"{path}: no such file or folder.")
        files = [path]
        if path.is_dir():
            found = _walk(path, refusals)
            files = [file for file in found if _looks_like_data(file.name, are_records)]
            # With nothing else to load, say why a flat file will not do as it is.
            files = files or [file for file in found if _looks_like_data(file.name, True)][:1]
        if not files:
            refusals.append(
                f"{path}: no event file in this folder" + ("." if are_records else f"; {_NAMING}.")
            )
        for file in files:
            try:
                found_in_file = _sources_in(file, are_records)
                sources += [
                    source if are_records else _of_stream(source) for source in found_in_file
                ]
            except Refused as refusal:
                refusals.append(str(refusal))
    return sources, refusals


def _walk(folder: Path, refusals: list[str]) -> list[Path]:
    def unreadable(error: OSError) -> None:
        refusals.append(f"{error.filename}: {error.strerror}.")

    files: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=unreadable, followlinks=True):
        folders[:] = [name for name in folders if not _is_hidden(name)]
        files += [Path(parent, name) for name in names]
    # By number, so that hour=10 lands after hour=9 and its corrections win.
    return sorted(files, key=lambda file: re.sub(r"\d+", lambda n: n[0].zfill(20), str(file)))


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"


def _looks_like_data(name: str, are_records: bool) -> bool:
    """Such a file is loaded or refused. Any other, a README say, is passed over."""
    if are_records:
        is_data = RECORD_FILE.search(name) or re.search(r"^part-|\.(gz|zst|zip)$", name)
        return bool(is_data) and not _is_hidden(name) and not name.lower().startswith("readme")
    return not _is_hidden(name) and bool(_STREAM.match(name) or _JSON_LINES.search(name))


def _sources_in(path: Path, are_records: bool) -> list[Source]:
    with refusing(str(path)):
        size = path.stat().st_size
        if not path.is_file():
            raise Refused(f"{path}: not a regular file.")
        if path.suffix.lower() != ".zip":
            return [Source(RECORDS, path, size)]
        with zipfile.ZipFile(path) as archive:
            members = [
                member
                for member in archive.infolist()
                if not member.is_dir() and not any(map(_is_hidden, Path(member.filename).parts))
            ]
    if len(members) > 1:
        members = [m for m in members if _looks_like_data(Path(m.filename).name, are_records)]
    if not members:
        raise Refused(f"{path}: no event file in this archive.")
    return [Source(RECORDS, path, member.file_size, member.filename) for member in members]


def _of_stream(source: Source) -> Source:
    """By the name in the archive, else by the file's."""
    names = [Path(source.member or "").name, source.path.name]
    for name in names:
        if (stream := _STREAM.match(name)) and _JSON_LINES.search(name):
            return replace(source, stream=stream[1].lower())
    unknown = "kind of file" if any(map(_STREAM.match, names)) else "stream"
    raise Refused(f"{source.path}: unknown {unknown}; {_NAMING}.{suggest_mapping(source)}")
