"""Finds the event files at the given places, and the runs of lines in each."""

import re
import zipfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from clickgate.common.errors import Refused
from clickgate.common.settings import STREAMS
from clickgate.load.advice import suggest_mapping
from clickgate.load.files import File, address_of, fixed_start, has_wildcard, is_hidden, list_files
from clickgate.load.places import Place, matcher
from clickgate.load.sources import RECORD_FILE, RECORDS, Source, refusing
from clickgate.mapping.definition import Mapping

_STREAM = re.compile(rf"({'|'.join(STREAMS)})_events", re.IGNORECASE)
_JSON_LINES = re.compile(r"\.(jsonl|ndjson)(\.gz|\.zst|\.zip)?$", re.IGNORECASE)
# Rotated by number or by date.
_LOG = re.compile(r"[._]log([._-]\d[\dT:._-]*)?$", re.IGNORECASE)
# What an export says of itself.
_NO_DATA = re.compile(r"^readme|(^|[._-])manifest\.json$", re.IGNORECASE)
_NAMING = (
    "name it STREAM_events*.jsonl or .ndjson (plain, .gz, .zst or .zip), "
    f"where STREAM is one of {', '.join(STREAMS)}"
)


def find_files(places: Sequence[Place], mapping: Mapping | None) -> tuple[list[File], list[str]]:
    """The files in landing order, and a message for each place that is refused."""
    files: list[File] = []
    refusals: list[str] = []
    for place in places:
        # By number, so that hour=10 lands after hour=9 and its corrections win.
        found = sorted(
            list_files(
                place.path,
                refusals,
                bool(place.any_day or (place.feed and has_wildcard(place.path))),
            ),
            key=lambda file: re.sub(r"\d+", lambda n: n[0].zfill(20), file.address),
        )
        wanted = _wanted(place, found, mapping)
        if not (wanted or place.feed):
            advice = "." if mapping else f"; {_NAMING}."
            refusals.append(f"{place.path}: no event file in this folder{advice}")
        files += wanted
    return files, refusals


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
    wanted = [file for file in below.values() if _looks_like_data(file.name, mapping)]
    # With nothing else to load, say why a flat file will not do as it is.
    return wanted or [f for f in below.values() if not mapping and _holds_records(f.name, True)][:1]


def find_sources(paths: Sequence[Path]) -> tuple[list[Source], list[str]]:
    """The streams' files on this machine, and a message for each that is refused."""
    files, refusals = find_files([Place(str(path)) for path in paths], None)
    sources = []
    for file in files:
        try:
            sources += sources_in(file, Path(file.address), None)
        except Refused as refusal:
            refusals.append(str(refusal))
    return sources, refusals


def _looks_like_data(name: str, mapping: Mapping | None) -> bool:
    """Such a file is loaded or refused. Any other, a README say, is passed over."""
    if mapping:
        return _holds_records(name, bool(mapping.line_format))
    return bool(_STREAM.match(name) or _JSON_LINES.search(name))


def _holds_records(name: str, may_be_log: bool) -> bool:
    is_data = RECORD_FILE.search(name) or re.search(r"^part-|\.(gz|zst|zip)$", name)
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
    return sources if mapping else [_of_stream(source, file) for source in sources]


def _of_stream(source: Source, file: File) -> Source:
    """By the name in the archive, else by the file's."""
    names = [Path(source.member or "").name, file.name]
    for name in names:
        if (stream := _STREAM.match(name)) and _JSON_LINES.search(name):
            return replace(source, stream=stream[1].lower())
    unknown = "kind of file" if any(map(_STREAM.match, names)) else "stream"
    raise Refused(f"{file.origin}: unknown {unknown}; {_NAMING}.{suggest_mapping(source)}")
