"""A mapping file, read and checked."""

import json
import re
from dataclasses import asdict, dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any
from zoneinfo import available_timezones

import yaml

from clickgate.common.errors import Refused
from clickgate.mapping.kinds import KINDS
from clickgate.mapping.times import order_of

BUILT_IN = Path(__file__).with_name("builtin")
UTM_TAGS = ("utm_source", "utm_medium", "utm_campaign", "utm_content")
CLOCKS = ("device_created_at", "device_sent_at", "server_received_at")
STREAM_FIELDS = {
    "browser": (
        *("event_id", "event_timestamp", "event_type", "click_id"),
        *("browser_name", "browser_user_agent", "browser_language", "properties"),
        *("event_name", "is_server", *CLOCKS),
    ),
    "location": (
        *("event_id", "page_url", "page_url_path", "referer_url", "referer_medium"),
        *UTM_TAGS,
    ),
    "device": (
        *("click_id", "os", "os_name", "os_timezone", "device_type", "device_is_mobile"),
        *("user_custom_id", "user_domain_id"),
    ),
    "geo": (
        *("click_id", "geo_latitude", "geo_longitude", "geo_country", "geo_timezone"),
        *("geo_region_name", "ip_address"),
    ),
}
# Fields that go into an event's properties.
PROPERTIES = ("revenue", "order_id", "currency", "products")
FIELDS = [
    *dict.fromkeys(name for names in STREAM_FIELDS.values() for name in names),
    *(*PROPERTIES, "screen_name", "traits"),
]
# Each picks out records by a path and the values that it may have.
_SELECTIONS = ("not_events", "screen_events", "server_events", "identify_events")
_SHARED_KEYS = ("fields", "timezone", "date_format", "columns")


@dataclass(frozen=True)
class Mapping:
    name: str
    # Our field to the source's paths. The first that has a value is used.
    fields: dict[str, list[str]]
    event_types: dict[str, str] = field(default_factory=dict)
    not_events: dict[str, list[str]] = field(default_factory=dict)
    timezone: str = "UTC"
    columns: list[str] = field(default_factory=list)
    screen_events: dict[str, list[str]] = field(default_factory=dict)
    server_events: dict[str, list[str]] = field(default_factory=dict)
    identify_events: dict[str, list[str]] = field(default_factory=dict)
    date_format: str = ""
    # The rest is for a table, of one of KINDS.
    kind: str = ""
    defaults: dict[str, str] = field(default_factory=dict)
    decimal_mark: str = ""

    @property
    def paths(self) -> list[str]:
        used = [path for paths in self.fields.values() for path in paths]
        selecting = [path for name in _SELECTIONS for path in getattr(self, name)]
        return list(dict.fromkeys([*used, *selecting]))

    @property
    def names(self) -> list[str]:
        """A table's columns under our names, with the traits that the mapping names."""
        return list(dict.fromkeys([*KINDS[self.kind].columns, *self.fields, *self.defaults]))

    def sources_of(self, name: str) -> list[str]:
        """A table's column that the mapping does not rename goes by our name."""
        return self.fields.get(name) or [name, *KINDS[self.kind].aliases.get(name, ())]

    def finds(self, name: str, header: list[str]) -> bool:
        sought = {own for path in self.sources_of(name) for own in (path, path.partition(".")[0])}
        return not set(map(plain_name, sought)).isdisjoint(map(plain_name, header))

    def as_json(self) -> str:
        return json.dumps(asdict(self))

    def fit(self, names: list[str]) -> int:
        """How many of a record's names it reads, or 0 if it would find no time."""
        if self.kind:
            return sum(self.finds(name, names) for name in self.names)
        offered = {name.strip().lower() for name in names}

        def is_offered(path: str) -> bool:
            return bool({path.lower(), path.lower().partition(".")[0]} & offered)

        has_time = any(map(is_offered, self.fields["event_timestamp"]))
        return sum(map(is_offered, self.paths)) if has_time else 0


def plain_name(column: str) -> str:
    """`Order ID` and `orderId` are both order_id."""
    return re.sub(r"[\s_-]", "", column.lower())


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
    return [read_mapping(file.stem) for file in sorted(BUILT_IN.glob("*.yml"))]


def read_mapping(name_or_file: str) -> Mapping:
    names = sorted(file.stem for file in BUILT_IN.glob("*.yml"))
    file = BUILT_IN / f"{name_or_file}.yml" if name_or_file in names else Path(name_or_file)
    if not file.is_file():
        raise Refused(
            f"{name_or_file} is neither a file nor a built-in mapping: {', '.join(names)}."
        )
    return _read(file)


def _read(file: Path, kind: str = "") -> Mapping:
    try:
        # Every value stays text: to YAML, an event named `on` or `1.10` would be something else.
        document = yaml.load(file.read_bytes(), yaml.BaseLoader)
        return _of_table(file.stem, kind, document) if kind else _of_events(file.stem, document)
    except (yaml.YAMLError, ValueError) as error:
        raise Refused(f"{file}: {error}") from error


def _of_events(name: str, document: Any) -> Mapping:
    document = _keyed(document, "the file", [*_SHARED_KEYS, "event_types", *_SELECTIONS])
    if "event_timestamp" not in _keyed(document.get("fields"), "fields", FIELDS):
        raise ValueError("fields must say where event_timestamp comes from.")
    selections: dict[str, Any] = {key: _lists(document, key) for key in _SELECTIONS}
    return Mapping(
        name, event_types=_singles(document, "event_types"), **_shared(document), **selections
    )


def _of_table(name: str, kind: str, document: Any) -> Mapping:
    document = _keyed(document, "the file", [*_SHARED_KEYS, "defaults", "decimal_mark"])
    for key in ("fields", "defaults"):
        known = None if KINDS[kind].keeps_traits else list(KINDS[kind].columns)
        _keyed(document.get(key, {}), key, known)
    if (mark := document.get("decimal_mark", "")) not in ("", ",", "."):
        raise ValueError('decimal_mark must be "," or ".".')
    defaults = _singles(document, "defaults")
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
        "fields": _lists(document, "fields"),
        "timezone": timezone,
        "date_format": date_format,
        "columns": _texts(document["columns"], "columns") if "columns" in document else [],
    }


def _lists(document: dict[str, Any], key: str) -> dict[str, list[str]]:
    return {name: _texts(own, name) for name, own in _keyed(document.get(key, {}), key).items()}


def _singles(document: dict[str, Any], key: str) -> dict[str, str]:
    return {
        name: _texts([own], name)[0] for name, own in _keyed(document.get(key, {}), key).items()
    }


def _keyed(value: Any, what: str, known: list[str] | None = None) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"{what} must hold lines of the form `name: value`.")
    for key in value:
        if known and key not in known:
            near = get_close_matches(key, known, n=1) or known
            raise ValueError(f"{what} cannot have {key}. Did you mean {' or '.join(near)}?")
    return value


def _texts(value: Any, what: str) -> list[str]:
    values = value if isinstance(value, list) else [value]
    if not values or not all(isinstance(text, str) and text for text in values):
        raise ValueError(f"{what} must be a name, or a list of names.")
    return values
