"""A mapping file, read and checked."""

import json
from dataclasses import asdict, dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any
from zoneinfo import available_timezones

import yaml

from clickgate.common.errors import Refused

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
FIELDS = [
    *dict.fromkeys(name for names in STREAM_FIELDS.values() for name in names),
    *("revenue", "screen_name"),
]
# Each picks out records by a path and the values that it may have.
_KINDS = ("not_events", "screen_events", "server_events")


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

    @property
    def paths(self) -> list[str]:
        used = [path for paths in self.fields.values() for path in paths]
        return list(
            dict.fromkeys([*used, *self.not_events, *self.screen_events, *self.server_events])
        )

    def as_json(self) -> str:
        return json.dumps(asdict(self))

    def fit(self, names: list[str]) -> int:
        """How many of a record's names it reads, or 0 if it would find no time."""
        offered = {name.strip().lower() for name in names}

        def is_offered(path: str) -> bool:
            return bool({path.lower(), path.lower().partition(".")[0]} & offered)

        has_time = any(map(is_offered, self.fields["event_timestamp"]))
        return sum(map(is_offered, self.paths)) if has_time else 0


def built_in() -> list[Mapping]:
    return [read_mapping(file.stem) for file in sorted(BUILT_IN.glob("*.yml"))]


def read_mapping(name_or_file: str) -> Mapping:
    names = sorted(file.stem for file in BUILT_IN.glob("*.yml"))
    file = BUILT_IN / f"{name_or_file}.yml" if name_or_file in names else Path(name_or_file)
    if not file.is_file():
        raise Refused(
            f"{name_or_file} is neither a file nor a built-in mapping: {', '.join(names)}."
        )
    try:
        # Every value stays text: to YAML, an event named `on` or `1.10` would be something else.
        document = yaml.load(file.read_bytes(), yaml.BaseLoader)
        return _checked(file.stem, document)
    except (yaml.YAMLError, ValueError) as error:
        raise Refused(f"{file}: {error}") from error


def _checked(name: str, document: Any) -> Mapping:
    document = _keyed(
        document, "the file", ["fields", "event_types", *_KINDS, "timezone", "columns"]
    )
    fields = _keyed(document.get("fields"), "fields", FIELDS)
    if "event_timestamp" not in fields:
        raise ValueError("fields must say where event_timestamp comes from.")
    timezone = document.get("timezone", "UTC")
    if not isinstance(timezone, str) or timezone not in available_timezones():
        raise ValueError(f"timezone is {timezone}. Use an IANA name such as Europe/Berlin.")
    translations = _keyed(document.get("event_types", {}), "event_types")
    kinds = {
        kind: {
            path: _texts(values, path)
            for path, values in _keyed(document.get(kind, {}), kind).items()
        }
        for kind in _KINDS
    }
    return Mapping(
        name,
        {ours: _texts(theirs, ours) for ours, theirs in fields.items()},
        {theirs: _texts([ours], theirs)[0] for theirs, ours in translations.items()},
        timezone=timezone,
        columns=_texts(document["columns"], "columns") if "columns" in document else [],
        **kinds,
    )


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
