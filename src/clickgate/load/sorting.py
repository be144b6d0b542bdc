"""Sorts the files of a load that names no mapping, by what each of them is."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from clickgate.common.errors import Refused
from clickgate.load.discovery import may_be_stream, sources_in, stream_of, unknown
from clickgate.load.files import File, is_url
from clickgate.load.recognition import recognised, start_of
from clickgate.load.sources import RECORDS, Source
from clickgate.mapping.definition import Mapping


@dataclass
class Group:
    """What one mapping reads. With none, the four streams."""

    mapping: Mapping | None
    # Each with the origins that are meant, such as an archive's members, or with none for all.
    files: dict[File, set[str]] = field(default_factory=dict)


@dataclass
class Sorting:
    groups: dict[str, Group] = field(default_factory=dict)
    refusals: list[str] = field(default_factory=list)
    # Those of which something was refused or passed over.
    left: set[File] = field(default_factory=set)
    tables_passed_over: list[str] = field(default_factory=list)
    empty: int = 0

    def add(self, mapping: Mapping | None, file: File, *origins: str) -> None:
        group = self.groups.setdefault(mapping.name if mapping else "", Group(mapping))
        group.files.setdefault(file, set()).update(origins)


def beside_streams(files: Sequence[File]) -> set[File]:
    """Of one folder's files. Among the four streams, only a known vendor's file is meant too."""
    has_streams = any(stream_of(file.name) for file in files)
    return {file for file in files if has_streams and not may_be_stream(file.name)}


def sort_files(files: Sequence[File], bystanders: set[File]) -> Sorting:
    sorting = Sorting()
    for file in files:
        if stream_of(file.name):
            sorting.add(None, file)
        # Each load would download it again.
        elif file in bystanders and is_url(file.address):
            sorting.left.add(file)
        else:
            _sort(sorting, file, file in bystanders)
    return sorting


def _sort(sorting: Sorting, file: File, is_bystander: bool) -> None:
    def leave(refusal: Refused) -> None:
        sorting.left.add(file)
        sorting.refusals += [str(refusal)] * (not is_bystander)

    try:
        with file.on_disk() as path:
            for source in sources_in(file, path, None):
                try:
                    _sort_source(sorting, file, source, is_bystander)
                except Refused as refusal:
                    leave(refusal)
    except Refused as refusal:
        leave(refusal)


def _sort_source(sorting: Sorting, file: File, source: Source, is_bystander: bool) -> None:
    if source.stream != RECORDS:
        sorting.add(None, file, source.origin)
    elif not (start := start_of(source)).strip():
        sorting.empty += not is_bystander
    elif not (mapping := recognised(source.origin, start)):
        raise unknown(source)
    elif is_bystander and not mapping.recognised_by:
        sorting.left.add(file)
        sorting.tables_passed_over.append(source.origin)
    else:
        sorting.add(mapping, file, source.origin)
