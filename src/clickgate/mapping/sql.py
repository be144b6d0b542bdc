"""A mapping as SQL. It only renames and derives: ODS judges the lines like any others.

None of it can throw, since it also runs in the views on Kafka's messages.
"""

from collections import defaultdict

from clickhouse_connect.driver.binding import format_str as text
from clickhouse_connect.driver.binding import quote_identifier

from clickgate.mapping.definition import (
    CLOCKS,
    FIELDS,
    PROPERTIES,
    STREAM_FIELDS,
    UTM_TAGS,
    Mapping,
)
from clickgate.mapping.rules import rule
from clickgate.mapping.times import in_iso, in_zone

ORIGIN_COLUMNS = "origin, origin_partition, origin_position, broker_at, landed_at, mapping"


def stable_uuid(value: str) -> str:
    """The value if it is a UUID or empty, else a UUID that is always the same for it."""
    return f"if({value} = '' or {rule('is_uuid', value)}, {value}, {rule('hashed_uuid', value)})"


def mapped_records(mapping: Mapping, records: str) -> str:
    """Each record, with a text column for each of our fields."""
    steps, value_at = _extraction(mapping)

    def given(name: str) -> str:
        return first_filled([value_at[path] for path in mapping.fields.get(name, [])] or ["''"])

    def is_any(kind: dict[str, list[str]]) -> str:
        tests = [f"{value_at[path]} in ({', '.join(map(text, v))})" for path, v in kind.items()]
        return f"({' or '.join(tests) or 'false'})"

    columns = {name: given(name) for name in FIELDS}
    context = [*STREAM_FIELDS["device"][1:], *STREAM_FIELDS["geo"][1:], "browser_user_agent"]
    context_id = rule("hashed_uuid", f"arrayStringConcat([{', '.join(context)}], '\\0')")
    stated = "concat({})".format(
        ", ".join(
            f"if({name} = '', '', ',\"{name}\":' || toJSONString({name}))" for name in PROPERTIES
        )
    )
    columns |= {
        "event_id": stable_uuid(f"if({given('event_id')} = '', raw, {given('event_id')})"),
        "user_domain_id": stable_uuid(given("user_domain_id")),
        # Without anything that tells people apart, one click would make them all one user.
        "click_id": f"multiIf({given('click_id')} != '', {stable_uuid(given('click_id'))}, "
        f"user_domain_id || user_custom_id || ip_address = '', '', {context_id})",
        "page_url_path": f"multiIf({is_any(mapping.screen_events)} and screen_name != '', screen_name, "
        f"{given('page_url_path')} != '', {given('page_url_path')}, page_url = '', '', "
        f"{rule('path_in', 'page_url')})",
        "event_name": first_filled([given("event_name"), given("event_type")]),
        "is_server": f"if({is_any(mapping.server_events)}, 'true', {given('is_server')})",
        # The first of two equal keys is the one that is read.
        "properties": f"if({stated} = '', {given('properties')}, '{{' || substring({stated}, 2) "
        f"|| if(match({given('properties')}, '^[{{]\\\\s*\"'), ',' || substring({given('properties')}, 2), '}}'))",
        "traits": f"if({is_any(mapping.identify_events)}, {given('traits')}, '')",
    }
    for tag in UTM_TAGS:
        from_url = f"ifNull({rule('url_parameter', 'page_url', tag)}, '')"
        columns[tag] = first_filled([given(tag), from_url])
    if mapping.event_types:
        theirs, ours = (
            ", ".join(map(text, s)) for s in zip(*mapping.event_types.items(), strict=True)
        )
        columns["event_type"] = f"transform({given('event_type')}, [{theirs}], [{ours}])"
    if mapping.screen_events:
        # Some trackers put the screen's name where an event's stands.
        columns["event_type"] = (
            f"if({is_any(mapping.screen_events)} and {given('event_type')} != 'screen_view', "
            f"'screen', {columns['event_type']})"
        )
    for name in ("event_timestamp", *CLOCKS):
        is_formatted = mapping.date_format and name in mapping.fields
        time = in_iso(given(name), mapping.date_format) if is_formatted else given(name)
        columns[name] = in_zone(time, mapping.timezone)

    columns["is_event"] = f"not ({is_any(mapping.not_events)} or {is_any(mapping.identify_events)})"
    # A record that yields nothing at all gets a second look.
    columns["is_readable"] = (
        f"startsWith(json, '{{') and not {rule('is_too_long', 'raw')} and isValidUTF8(raw) "
        "and (event_timestamp != '' or isValidJSON(json))"
    )
    selected = ", ".join(f"{expression} as {name}" for name, expression in columns.items())
    return f"with {', '.join(steps)} select raw, {ORIGIN_COLUMNS}, {selected} from {records}"


def stream_lines(mapping: Mapping, stream: str, records: str) -> str:
    """The stream's STG rows for the records."""
    mapped = f"({mapped_records(mapping, records)})"
    members = ", ".join(f"'{name}', {name}" for name in STREAM_FIELDS[stream])
    line = f"toJSONString(map({members}))"
    if stream == "device" and (mapping.not_events or mapping.identify_events):
        line = f"toJSONString(mapConcat(map({members}), {_sign_in()}))"
    wanted = {
        # A record that cannot be read goes on as it is, and ODS rejects it with the reason.
        "browser": "is_event",
        "location": "is_event and is_readable",
        # Also for calls that are not events: they tie a device to a customer.
        "device": "is_readable and click_id != ''",
        "geo": "is_event and is_readable and click_id != ''",
    }[stream]
    # Not `if`: it evaluates a branch lazily, and then parses the record again for each field.
    return (
        f"select [record, {line}][1 + is_readable] as raw, {ORIGIN_COLUMNS} "
        f"from (select raw as record, * except raw from {mapped}) where {wanted}"
    )


def _sign_in() -> str:
    """A call that is no event has no browser line, so its device line takes its time."""
    corrected = f"toString({rule('corrected_instant', *CLOCKS)})"
    is_uncorrected = rule("is_uncorrected", "event_timestamp", *CLOCKS)
    time = f"ifNull(if(not is_event and {is_uncorrected}, {corrected}, null), event_timestamp)"
    return (
        f"mapFilter((name, value) -> not is_event, map('identified_at', {time}, 'traits', traits))"
    )


def _extraction(mapping: Mapping) -> tuple[list[str], dict[str, str]]:
    """`with` steps that parse each object of the record once, and each path's expression."""
    keys_of: dict[tuple[str, ...], dict[str, None]] = defaultdict(dict)
    spellings = {}
    for path in mapping.paths:
        first, *rest = path.split(".")
        # A table's header is stored in lower case, and may spell a nested path as one name.
        spellings[path] = dict.fromkeys([(first, *rest), (first.lower(), *rest), (path.lower(),)])
        for keys in spellings[path]:
            for depth, key in enumerate(keys):
                keys_of[keys[:depth]][key] = None
    objects = {keys: f"object_{number}" for number, keys in enumerate(keys_of)}

    def member(keys: tuple[str, ...]) -> str:
        return f"tupleElement({objects[keys[:-1]]}, {list(keys_of[keys[:-1]]).index(keys[-1]) + 1})"

    json = rule("json_text", "raw")
    steps = []
    if mapping.columns:
        steps.append("splitByChar('\\t', raw) as cells")
        used = ", ".join(
            f"{text(name)}, cells[{number}]"
            for number, name in enumerate(mapping.columns, 1)
            if name in keys_of[()]
        )
        json = f"if(length(cells) = {len(mapping.columns)}, toJSONString(map({used})), {json})"
    steps.append(f"{json} as json")
    for keys, name in objects.items():
        shape = ", ".join(f"{quote_identifier(key)} String" for key in keys_of[keys])
        steps.append(
            f"JSONExtract({member(keys) if keys else 'json'}, {text(f'Tuple({shape})')}) as {name}"
        )
    value_at = {}
    for path, alternatives in spellings.items():
        value_at[path] = f"trimBoth({first_filled([member(keys) for keys in alternatives])})"
    return steps, value_at


def first_filled(values: list[str]) -> str:
    branches = "".join(f"{value} != '', {value}, " for value in values[:-1])
    return f"multiIf({branches}{values[-1]})" if branches else values[-1]
