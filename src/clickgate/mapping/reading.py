"""A mapping's YAML file, read and checked."""

import re
from pathlib import Path
from typing import Any
from zoneinfo import available_timezones

from clickgate.common.documents import keyed, lists, read_yaml, singles, texts
from clickgate.common.errors import Refused
from clickgate.mapping.definition import FIELDS, PRODUCT_FIELDS, SELECTIONS, Mapping
from clickgate.mapping.kinds import KINDS
from clickgate.mapping.paths import paths_in, steps_of
from clickgate.mapping.times import order_of

BUILT_IN = {file.stem: file for file in sorted(Path(__file__).with_name("builtin").glob("*.yml"))}
_SHARED_KEYS = ("fields", "timezone", "date_format", "columns", "extends")
_SINGLES = ("event_types", "device_types", "patterns")
_MEMBERS = ["from", "name", "value", "without"]
_COLLECTIONS = {"products": ["from", *PRODUCT_FIELDS], "properties": _MEMBERS, "traits": _MEMBERS}


def chosen_mapping(name_or_file: str | None, kind: str | None) -> Mapping | None:
    """By --mapping and --as."""
    if kind is not None:
        return table_mapping(kind, name_or_file)
    return read_mapping(name_or_file) if name_or_file else None


def table_mapping(kind: str, file: str | None = None) -> Mapping:
    if kind not in KINDS:
        raise Refused(f"--as is {kind}. Use one of {', '.join(KINDS)}.")
    if not file:
        return Mapping(f"{kind}:default", {}, kind=kind)
    if not Path(file).is_file():
        raise Refused(f"{file} is no file. With --as, a mapping is a YAML file of your own.")
    return _read(Path(file), kind)


def built_in() -> list[Mapping]:
    return list(map(read_mapping, BUILT_IN))


def read_mapping(name_or_file: str) -> Mapping:
    return _read(_file_of(name_or_file, Path()))


def _file_of(name_or_file: str, folder: Path) -> Path:
    file = BUILT_IN.get(name_or_file) or folder / name_or_file
    if not file.is_file():
        raise Refused(f"{file} is neither a file nor a built-in mapping: {', '.join(BUILT_IN)}.")
    return file


def _read(file: Path, kind: str = "") -> Mapping:
    try:
        document = _extended(file)
        return _of_table(file.stem, kind, document) if kind else _of_events(file.stem, document)
    except ValueError as error:
        raise Refused(f"{file}: {error}") from error


def _extended(file: Path, heirs: tuple[Path, ...] = ()) -> dict[str, Any]:
    """Each entry of the file replaces that of the mapping which it extends. The others stay."""
    if file.resolve() in heirs:
        raise ValueError(f"{file.name} extends itself.")
    document = keyed(read_yaml(file), "the file")
    if "extends" not in document:
        return document
    parent = _file_of(_text(document, "extends"), file.parent)
    merged = _extended(parent, (*heirs, file.resolve()))
    for key, own in document.items():
        are_entries = isinstance(own, dict) and isinstance(merged.get(key), dict)
        merged[key] = merged[key] | own if are_entries else own
    return merged


def _of_events(name: str, document: dict[str, Any]) -> Mapping:
    own_keys = ["calls", "line_format", "event_key", "blanks", *_SINGLES, *_COLLECTIONS]
    keyed(document, "the file", [*_SHARED_KEYS, *SELECTIONS, *own_keys])
    if "event_timestamp" not in keyed(document.get("fields"), "fields", FIELDS):
        raise ValueError("fields must say where event_timestamp comes from.")
    options: dict[str, Any] = {
        **_shared(document),
        **{key: lists(document, key) for key in SELECTIONS},
        **{key: singles(document, key) for key in _SINGLES},
        **{key: _text(document, key) for key in ("calls", "line_format") if key in document},
        **{key: texts(document[key], key) for key in ("event_key", "blanks") if key in document},
        "collections": {key: _collection(document, key) for key in _COLLECTIONS if key in document},
    }
    mapping = Mapping(name, **options)
    keyed(dict.fromkeys(mapping.event_key), "event_key", FIELDS)
    for regex in filter(None, [mapping.line_format, *mapping.patterns.values()]):
        _check_regex(regex)
    for path in (path for source in mapping.sources for path in paths_in(source)):
        if steps_of(path)[-1].field:
            raise ValueError(f"{path} ends with an item. Add which of its fields to read.")
    return mapping


def _collection(document: dict[str, Any], key: str) -> dict[str, list[str]]:
    given = keyed(document[key], key, _COLLECTIONS[key])
    needed = ["from", *["product_id"] * (key == "products")]
    for name in needed + ["name", "value"] * ("name" in given or "value" in given):
        if name not in given:
            raise ValueError(f"{key} must have `{name}`.")
    return lists(document, key)


def _check_regex(regex: str) -> None:
    try:
        has_groups = re.compile(regex).groupindex
    except re.error as error:
        raise ValueError(f"{regex} is no regular expression: {error}.") from error
    if not has_groups:
        raise ValueError(f"{regex} names no group. Write one as (?P<name>...).")
    if re.search(r"(?<!\\)(\(\?(<?[=!]|P=)|\\[1-9])", regex):
        raise ValueError(f"{regex} looks around or refers back, which ClickHouse's RE2 cannot.")


def _of_table(name: str, kind: str, document: dict[str, Any]) -> Mapping:
    keyed(document, "the file", [*_SHARED_KEYS, "defaults", "decimal_mark"])
    for key in ("fields", "defaults"):
        known = None if KINDS[kind].keeps_traits else list(KINDS[kind].columns)
        keyed(document.get(key, {}), key, known)
    if (mark := document.get("decimal_mark", "")) not in ("", ",", "."):
        raise ValueError('decimal_mark must be "," or ".".')
    defaults = singles(document, "defaults")
    return Mapping(
        f"{kind}:{name}", kind=kind, defaults=defaults, decimal_mark=mark, **_shared(document)
    )


def _shared(document: dict[str, Any]) -> dict[str, Any]:
    timezone = document.get("timezone", "UTC")
    if not isinstance(timezone, str) or timezone not in available_timezones():
        raise ValueError(f"timezone is {timezone}. Use an IANA name such as Europe/Berlin.")
    if date_format := str(document.get("date_format", "")):
        order_of(date_format)
    return {
        "fields": lists(document, "fields"),
        "timezone": timezone,
        "date_format": date_format,
        "columns": texts(document["columns"], "columns") if "columns" in document else [],
    }


def _text(document: dict[str, Any], key: str) -> str:
    return texts([document[key]], key)[0]
