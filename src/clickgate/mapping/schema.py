"""What a mapping's YAML may hold. Every value comes as text."""

import re
from typing import Annotated, Any, Literal, Self
from zoneinfo import available_timezones

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from clickgate.common.documents import keyed
from clickgate.mapping.definition import FIELDS
from clickgate.mapping.kinds import KINDS
from clickgate.mapping.paths import paths_in, steps_of
from clickgate.mapping.times import order_of

MAX_STEPS = 20
_PROBLEMS = {
    "missing": "is missing",
    **dict.fromkeys(("dict_type", "model_type"), "must hold lines of the form `name: value`"),
    **dict.fromkeys(
        ("string_type", "string_too_short", "too_short"), "must be a name, or a list of names"
    ),
}


def _zone(name: str) -> str:
    if name not in available_timezones():
        raise ValueError(f"{name} is no time zone. Use an IANA name such as Europe/Berlin.")
    return name


def _date_format(written: str) -> str:
    order_of(written)
    return written


def _regex(regex: str) -> str:
    try:
        has_groups = re.compile(regex).groupindex
    except re.error as error:
        raise ValueError(f"{regex} is no regular expression: {error}.") from error
    if not has_groups:
        raise ValueError(f"{regex} names no group. Write one as (?P<name>...).")
    if re.search(r"(?<!\\)(\(\?(<?[=!]|P=)|\\[1-9])", regex):
        raise ValueError(f"{regex} looks around or refers back, which ClickHouse's RE2 cannot.")
    return regex


def _place(source: str) -> str:
    if any(len(steps_of(path)) > MAX_STEPS for path in paths_in(source)):
        raise ValueError(f"a path may have at most {MAX_STEPS} steps.")
    return source


def _source(source: str) -> str:
    for path in paths_in(source):
        if not (steps := steps_of(path)) or steps[-1].field:
            raise ValueError(f"{path} ends with an item. Add which of its fields to read.")
    return source


_OneOrMore = BeforeValidator(lambda value: value if isinstance(value, list) else [value])
Text = Annotated[str, Field(min_length=1)]
Texts = Annotated[list[Text], Field(min_length=1), _OneOrMore]
Regex = Annotated[Text, AfterValidator(_regex)]
Place = Annotated[Text, AfterValidator(_place)]
Places = Annotated[list[Place], Field(min_length=1), _OneOrMore]
Source = Annotated[Place, AfterValidator(_source)]
Sources = Annotated[list[Source], Field(min_length=1), _OneOrMore]
# Picks out records by a path and the values that it may have.
Selection = dict[Source, Texts]
_TrueForAll = BeforeValidator(
    lambda value: {"true": {"=all": "all"}, "false": {}}.get(str(value).lower(), value)
)


class _Keys(BaseModel):
    model_config = ConfigDict(defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _has_only_known_keys(cls, given: Any) -> Any:
        return keyed(given, "it", [own.alias or name for name, own in cls.model_fields.items()])


class Products(_Keys):
    lists: Places = Field(alias="from")
    product_id: Places
    quantity: Places = []
    price: Places = []


class Members(_Keys):
    lists: Places = Field(alias="from")
    name: Places = []
    value: Places = []
    without: Texts = []

    @model_validator(mode="after")
    def _has_both_or_neither(self) -> Self:
        if bool(self.name) != bool(self.value):
            raise ValueError("it must have both `name` and `value`, or neither.")
        return self


class _Shared(_Keys):
    fields: dict[str, Sources] = {}
    defaults: dict[str, Text] = {}
    timezone: Annotated[str, AfterValidator(_zone)] = "UTC"
    date_format: Annotated[str, AfterValidator(_date_format)] = ""
    columns: Texts = []
    smallest_unit: Annotated[Selection, _TrueForAll] = {}
    recognised_by: list[Texts] = []


class OfEvents(_Shared):
    event_types: dict[str, Text] = {}
    device_types: dict[str, Text] = {}
    blanks: Texts = []
    not_events: Selection = {}
    only_events: Selection = {}
    identify_events: Selection = {}
    screen_events: Selection = {}
    server_events: Selection = {}
    provisional_events: Selection = {}
    calls: Text = ""
    line_format: Regex = ""
    patterns: dict[Source, Regex] = {}
    event_key: Texts = []
    event_order: Annotated[Sources, Field(max_length=3)] = []
    ids_per_device: bool = False
    local_epochs: bool = False
    products: Products | None = None
    properties: Members | None = None
    traits: Members | None = None

    @model_validator(mode="after")
    def _names_our_fields(self) -> Self:
        for key in ("fields", "defaults", "event_key"):
            keyed(dict.fromkeys(getattr(self, key)), key, FIELDS)
        if "event_timestamp" not in self.fields:
            raise ValueError("fields must say where event_timestamp comes from.")
        return self


class OfTable(_Shared):
    kind: str
    decimal_mark: Literal["", ",", "."] = ""
    optional: Texts = []
    carry_down: Texts = []
    each_column: Text = ""
    rows: Text = ""
    statuses: dict[str, Text] = {}
    breakdowns: Texts = []
    partial_by: Texts = []

    @model_validator(mode="after")
    def _names_the_kinds_columns(self) -> Self:
        if self.kind not in KINDS:
            raise ValueError(f"kind is {self.kind}. Use one of {', '.join(KINDS)}.")
        columns = list(KINDS[self.kind].columns)
        keyed(dict.fromkeys(self.carry_down), "carry_down", columns)
        for key in () if KINDS[self.kind].keeps_traits else ("fields", "defaults", "optional"):
            keyed(dict.fromkeys(getattr(self, key)), key, columns)
        return self


def checked(document: dict[str, Any]) -> dict[str, Any]:
    """The keys that it gives, each in its full form. A ValueError names the first mistake."""
    try:
        model = (OfTable if "kind" in document else OfEvents).model_validate(document)
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        place = ".".join(str(step)[:60] for step in first["loc"] if isinstance(step, str))
        problem = _PROBLEMS.get(first["type"])
        cause = first["msg"].removeprefix("Value error, ")
        raise ValueError(
            f"{place} {problem}." if problem else f"{place}: " * bool(place) + cause
        ) from None
    return model.model_dump(by_alias=True, exclude_unset=True)
