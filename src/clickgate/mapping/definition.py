"""What a mapping says: where each of our fields is in a tracker's record."""

import json
import re
from dataclasses import asdict, dataclass, field, replace

from clickgate.mapping.kinds import KINDS
from clickgate.mapping.paths import COLUMN, VALUE, column_regex, paths_in, steps_of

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
PROPERTIES = (
    "revenue",
    "order_id",
    "currency",
    "products",
    "product_id",
    "account",
    "tax",
    "shipping",
)
PRODUCT_FIELDS = ("product_id", "quantity", "price")
FIELDS = [
    *dict.fromkeys(name for names in STREAM_FIELDS.values() for name in names),
    *(*PROPERTIES, "screen_name", "traits", "previous_id"),
]
# Each picks out records by a path and the values that it may have.
SELECTIONS = (
    *("not_events", "only_events", "identify_events"),
    *("screen_events", "server_events", "provisional_events"),
)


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
    only_events: dict[str, list[str]] = field(default_factory=dict)
    provisional_events: dict[str, list[str]] = field(default_factory=dict)
    device_types: dict[str, str] = field(default_factory=dict)
    date_format: str = ""
    # The key of a record's list of calls.
    calls: str = ""
    # Regexes, whose named groups read like fields: for a line that is no JSON, and by source.
    line_format: str = ""
    patterns: dict[str, str] = field(default_factory=dict)
    # Our fields that together tell one event from another.
    event_key: list[str] = field(default_factory=list)
    blanks: list[str] = field(default_factory=list)
    # How products, properties or traits are gathered where `fields` gives none.
    collections: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    # Counters that put the events of one instant in order.
    event_order: list[str] = field(default_factory=list)
    # The tracker's ids are made on the device, so two devices may have the same.
    ids_per_device: bool = False
    # An epoch counts on the clock of `timezone`.
    local_epochs: bool = False
    defaults: dict[str, str] = field(default_factory=dict)
    # The records whose amounts are in cents.
    smallest_unit: dict[str, list[str]] = field(default_factory=dict)
    # Sets of names, any one of which shows that a file is for this mapping. It changes no line.
    recognised_by: list[list[str]] = field(default_factory=list, compare=False)
    # The rest is for a table, of one of KINDS.
    kind: str = ""
    decimal_mark: str = ""
    # Those of `fields` whose column a file may lack.
    optional: list[str] = field(default_factory=list)
    carry_down: list[str] = field(default_factory=list)
    # A pattern for columns that each give a row.
    each_column: str = ""
    # The key of a JSON document's list of rows.
    rows: str = ""
    statuses: dict[str, str] = field(default_factory=dict)
    # Patterns for the columns that part a campaign's spend.
    breakdowns: list[str] = field(default_factory=list)
    # A report with one of these columns leaves out some of the spend.
    partial_by: list[str] = field(default_factory=list)

    @property
    def short_name(self) -> str:
        """As --mapping takes it."""
        return self.name.removeprefix(f"{self.kind}:")

    def for_account(self, account: str) -> "Mapping":
        """A mapping of its own, so that its records still have the account when they are remapped."""
        if not account or (self.kind and "account" not in KINDS[self.kind].columns):
            return self
        return replace(
            self, name=f"{self.name}@{account}", defaults=self.defaults | {"account": account}
        )

    @property
    def sources(self) -> list[str]:
        used = [path for paths in self.fields.values() for path in paths]
        selecting = [path for name in SELECTIONS for path in getattr(self, name)]
        return list(dict.fromkeys([*used, *selecting, *self.patterns]))

    @property
    def names(self) -> list[str]:
        """A table's columns under our names, with the traits that the mapping names."""
        return list(dict.fromkeys([*KINDS[self.kind].columns, *self.fields, *self.defaults]))

    def sources_of(self, name: str) -> list[str]:
        """A table's column that the mapping does not rename goes by our name."""
        return self.fields.get(name) or [name, *KINDS[self.kind].aliases.get(name, ())]

    @property
    def columns_read(self) -> set[str]:
        """Of a table, by their plain names."""
        return {column for name in self.names for column in self._sought(name)}

    def _sought(self, name: str) -> set[str]:
        paths = [path for source in self.sources_of(name) for path in paths_in(source)]
        return {plain_name(own) for path in paths for own in (path, steps_of(path)[0].key)}

    def gives_row(self, column: str) -> bool:
        return bool(self.each_column and re.match(column_regex(self.each_column), column.strip()))

    def finds(self, name: str, header: list[str]) -> bool:
        offered = [*header, *[COLUMN, VALUE] * any(map(self.gives_row, header))]
        return not self._sought(name).isdisjoint(map(plain_name, offered))

    def needs(self, name: str) -> bool:
        """Whether a table is refused without a column for it."""
        is_required = name in KINDS[self.kind].required and name not in self.defaults
        is_named = name in self.fields and name not in self.optional
        return bool((is_required or is_named) and self._sought(name))

    def as_json(self) -> str:
        return json.dumps(asdict(self))

    def fit(self, names: list[str]) -> int:
        """How many of a record's names it reads, or 0 if it would find no time."""
        if self.kind:
            return sum(self.finds(name, names) for name in self.names)
        offered = {name.strip().lower() for name in names}

        def read(sources: list[str]) -> set[str]:
            found = set()
            for path in (path.lower() for source in sources for path in paths_in(source)):
                keys = [step.key for step in steps_of(path)]
                found |= {path, *keys[:1], ".".join(keys[:2])} & offered
            return found

        return len(read(self.sources)) if read(self.fields["event_timestamp"]) else 0

    def reads_line(self, line: bytes) -> bool:
        """Whether a line that is no JSON is a record of its own."""
        if self.line_format and re.search(self.line_format, line[:10_000].decode(errors="replace")):
            return True
        return not self.kind and line.count(b"\t") + 1 == len(self.columns)


def plain_name(column: str) -> str:
    """`Order ID` and `orderId` are both order_id."""
    return re.sub(r"[\s_-]", "", column.lower())
