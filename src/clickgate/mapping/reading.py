"""A mapping's YAML file, read and checked."""

from functools import cache
from pathlib import Path
from typing import Any

from clickgate.common.documents import keyed, read_yaml, texts
from clickgate.common.errors import Refused
from clickgate.mapping.definition import Mapping
from clickgate.mapping.kinds import KINDS

BUILT_IN = {file.stem: file for file in sorted(Path(__file__).with_name("builtin").glob("*.yml"))}
MAX_ANCESTORS = 20


def chosen_mapping(name_or_file: str | None, kind: str | None) -> Mapping | None:
    """By --mapping and --as."""
    if kind is not None:
        return table_mapping(kind, name_or_file)
    return read_mapping(name_or_file) if name_or_file else None


def table_mapping(kind: str, name_or_file: str | None = None) -> Mapping:
    if kind not in KINDS:
        raise Refused(f"--as is {kind}. Use one of {', '.join(KINDS)}.")
    if not name_or_file:
        return Mapping(f"{kind}:default", {}, kind=kind)
    return _read(_file_of(name_or_file, Path()), kind)


@cache
def built_in() -> dict[str, Mapping]:
    return {name: read_mapping(name) for name in BUILT_IN}


def read_mapping(name_or_file: str) -> Mapping:
    return _read(_file_of(name_or_file, Path()))


def _file_of(name_or_file: str, folder: Path) -> Path:
    file = BUILT_IN.get(name_or_file) or folder / name_or_file
    if not file.is_file():
        raise Refused(f"{file} is neither a file nor a built-in mapping: {', '.join(BUILT_IN)}.")
    return file


def _read(file: Path, kind: str = "") -> Mapping:
    # Slow to import, and most commands read no mapping.
    from clickgate.mapping.schema import checked

    try:
        document = _extended(file)
        if kind and document.setdefault("kind", kind) != kind:
            raise ValueError(f"it reads {document['kind']}, not {kind}. Leave out --as.")
        options = {"fields": {}} | checked(document)
    except ValueError as error:
        raise Refused(f"{file}: {error}") from error
    lists = {
        key: options.pop(key) for key in ("products", "properties", "traits") if key in options
    }
    name = f"{options['kind']}:{file.stem}" if "kind" in options else file.stem
    return Mapping(name, **options, collections=lists)


def _extended(file: Path, heirs: tuple[Path, ...] = ()) -> dict[str, Any]:
    """Each entry of the file replaces that of the mapping which it extends. The others stay."""
    if file.resolve() in heirs:
        raise ValueError(f"{file.name} extends itself.")
    if len(heirs) > MAX_ANCESTORS:
        raise ValueError(f"a mapping may extend at most {MAX_ANCESTORS} others in a row.")
    document = keyed(read_yaml(file), "the file")
    if "extends" not in document:
        return document
    parent = _file_of(texts([document.pop("extends")], "extends")[0], file.parent)
    merged = _extended(parent, (*heirs, file.resolve()))
    for key, own in document.items():
        are_entries = isinstance(own, dict) and isinstance(merged.get(key), dict)
        merged[key] = merged[key] | own if are_entries else own
    return merged
