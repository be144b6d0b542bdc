"""Finds the event files at the given places, and the runs of lines in each."""

import re
import zipfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from clickgate.common.errors import Refused
from clickgate.common.settings import STREAMS
from clickgate.load.files import (
    File,
    address_of,
    fixed_start,
    has_wildcard,
    is_hidden,
    is_url,
    list_files,
)
from clickgate.load.places import Place, matcher
from clickgate.load.recognition import suggest_mapping
from clickgate.load.sources import COMPRESSED, RECORD_FILE, RECORDS, Source, refusing
from clickgate.load.workbooks import sheets_of
from clickgate.mapping.definition import Mapping

_STREAM = re.compile(rf"({'|'.join(STREAMS)})_events", re.IGNORECASE)
_JSON_LINES = re.compile(rf"\.(jsonl|ndjson)({COMPRESSED})?$", re.IGNORECASE)
# Rotated by number or by date.
_LOG = re.compile(r"[._]log([._-]\d[\dT:._-]*)?$", re.IGNORECASE)
# What an export says of itself, and Excel's note that a workbook is open.
_NO_DATA = re.compile(r"^readme|(^|[._-])manifest\.json$|^~\$", re.IGNORECASE)
_NAMING = (
    "name it STREAM_events*.jsonl or .ndjson (plain, .gz, .zst or .zip), "
    f"where STREAM is one of {', '.join(STREAMS)}"
)


def find_files(places: Sequence[Place], mapping: Mapping | None) -> tuple[list[File], list[str]]:
    """The files in landing order, and a message for each place that is refused."""
    files: list[File] = []
    refusals: list[str] = []
    for place in places:
        may_be_missing = bool(place.any_day or (place.feed and has_wildcard(place.path)))
        if may_be_missing and not is_url(place.path):
            _refuse_missing_folder(place.any_day or place.path)
        # By number, so that hour=10 lands after hour=9 and its corrections win.
        found = sorted(
            list_files(place.path, refusals, may_be_missing),
            key=lambda file: re.sub(r"\d+", lambda n: n[0].zfill(20), file.address),
        )
        wanted = _wanted(place, found, mapping)
        if not (wanted or place.feed):
            advice = "." if mapping else f"; {_NAMING}."
            refusals.append(f"{place.path}: no event file in this folder{advice}")
        files += wanted
    return files, refusals


def _refuse_missing_folder(pattern: str) -> None:
    """A day may have no file yet, but the folder of all days must be there."""
    # A bracket with one character in it is that character, escaped.
    fixed = re.match(r"(?:\[[*?\[]\]|[^*?\[])*/|", pattern)
    folder = Path(re.sub(r"\[(.)\]", r"\1", fixed[0] if fixed else ""))
    if not folder.is_dir():
        raise Refused(f"{folder}: no such folder.")


def _wanted(place: Place, found: list[File], mapping: Mapping | None) -> list[File]:
    path = place.any_day or place.path
    address = address_of(path)
    if named := [file for file in found if file.address == address]:
        return named
    top = fixed_start(address).rpartition("/")[0] if has_wildcard(path) else address
    is_included, is_excluded = matcher(place.include), matcher(place.exclude)
    below = {
        name: file
        for file in found
        if not is_excluded(name := file.address[len(top) + 1 :])
        and not any(map(is_hidden, name.split("/")))
    }
    if place.include:
        return [file for name, file in below.items() if is_included(name)]
    return [file for file in below.values() if _looks_like_data(file.name, mapping)]


def find_sources(paths: Sequence[Path]) -> tuple[list[Source], list[str]]:
    """The streams' files on this machine, and a message for each that is refused."""
    files, refusals = find_files([Place(str(path)) for path in paths], None)
    sources = []
    for file in [file for file in files if may_be_stream(file.name)] or files[:1]:
        try:
            for source in sources_in(file, Path(file.address), None):
                if source.stream == RECORDS:
                    raise unknown(source)
                sources.append(source)
        except Refused as refusal:
            refusals.append(str(refusal))
    return sources, refusals


def stream_of(name: str) -> str:
    """By a file's name, or empty."""
    named = _STREAM.match(name)
    return named[1].lower() if named and _JSON_LINES.search(name) else ""


def may_be_stream(name: str) -> bool:
    return bool(_STREAM.match(name) or _JSON_LINES.search(name))


def unknown(source: Source) -> Refused:
    name = Path(source.member or source.origin).name
    advice = (
        suggest_mapping(source) or " For a table or a tracker's export, give --as or --mapping."
    )
    if not may_be_stream(name):
        return Refused(f"{source.origin}: its columns are those of no known vendor's file.{advice}")
    what = "kind of file" if _STREAM.match(name) else "stream"
    return Refused(f"{source.origin}: unknown {what}; {_NAMING}.{advice}")


def _looks_like_data(name: str, mapping: Mapping | None) -> bool:
    """Such a file is loaded or refused. Any other, a README say, is passed over."""
    if mapping:
        return _holds_records(name, bool(mapping.line_format))
    return may_be_stream(name) or _holds_records(name, True)


def _holds_records(name: str, may_be_log: bool) -> bool:
    is_data = RECORD_FILE.search(name) or re.search(f"^part-|{COMPRESSED}$", name)
    return bool(is_data or (may_be_log and _LOG.search(name))) and not _NO_DATA.search(name)


def sources_in(file: File, path: Path, mapping: Mapping | None) -> list[Source]:
    """`path` is where the file can be read."""
    with refusing(file.origin):
        sources = [Source(RECORDS, path, file.origin, path.stat().st_size)]
        if not path.is_file():
            raise Refused(f"{file.origin}: not a regular file.")
        if path.suffix.lower() == ".zip":
            with zipfile.ZipFile(path) as archive:
                sources = [
                    Source(RECORDS, path, f"{file.origin}!{name}", member.file_size, name)
                    for member in archive.infolist()
                    if not (name := member.filename).endswith("/")
                    and not any(map(is_hidden, Path(name).parts))
                ]
    if len(sources) > 1:
        sources = [s for s in sources if _looks_like_data(Path(s.member or "").name, mapping)]
    if not sources:
        raise Refused(f"{file.origin}: no event file in this archive.")
    sources = [sheet for source in sources for sheet in _sheets(source)]
    return sources if mapping else [_of_stream(source, file) for source in sources]


def _sheets(source: Source) -> list[Source]:
    if source.kind == "xls":
        raise Refused(f"{source.origin}: Excel's old format is not read. Save it as .xlsx or CSV.")
    if source.kind != "xlsx":
        return [source]
    names = list(sheets_of(source.origin, b"".join(source.blocks())))
    return [
        replace(source, sheet=name, origin=source.origin + f"!{name}" * (len(names) > 1))
        for name in names
    ]


def _of_stream(source: Source, file: File) -> Source:
    """By the name in the archive, else by the file's."""
    stream = stream_of(Path(source.member or "").name) or stream_of(file.name)
    return replace(source, stream=stream or RECORDS)
