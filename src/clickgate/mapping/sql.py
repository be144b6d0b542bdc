"""A mapping as SQL. It only renames and derives: ODS judges the lines like any others.

None of it can throw, since it also runs in the views on Kafka's messages.
"""

from collections.abc import Iterable

from clickhouse_connect.driver.binding import format_str as text

from clickgate.mapping.definition import (
    CLOCKS,
    FIELDS,
    PROPERTIES,
    STREAM_FIELDS,
    UTM_TAGS,
    Mapping,
)
from clickgate.mapping.extraction import Extraction, first_filled, is_selected
from clickgate.mapping.numbers import in_whole_units
from clickgate.mapping.rules import rule
from clickgate.mapping.times import from_local_epoch, in_iso, in_zone

ORIGIN_COLUMNS = "origin, origin_partition, origin_position, broker_at, landed_at, mapping"


def stable_uuid(value: str) -> str:
    """The value if it is a UUID or empty, else a UUID that is always the same for it."""
    return f"if({value} = '' or {rule('is_uuid', value)}, {value}, {rule('hashed_uuid', value)})"


def mapped_records(mapping: Mapping, records: str, selected: str = "") -> str:
    """Each call, with a text column for each of our fields, or with what is `selected` of them."""
    record = Extraction(mapping)

    def given(name: str) -> str:
        value = record.first(mapping.fields.get(name, []))
        if name in mapping.defaults:
            value = first_filled([value, text(mapping.defaults[name])])
        if name not in mapping.collections:
            return value
        collected = record.products() if name == "products" else record.members(name)
        return record.name(first_filled([value, collected]))

    def is_any(selection: dict[str, list[str]]) -> str:
        return is_selected(selection, record.value)

    columns = {name: given(name) for name in FIELDS}
    context = [*STREAM_FIELDS["device"][1:], *STREAM_FIELDS["geo"][1:], "browser_user_agent"]
    context_id = rule("hashed_uuid", f"arrayStringConcat([{', '.join(context)}], '\\0')")
    stated = "concat({})".format(
        ", ".join(
            f"if({name} = '', '', ',\"{name}\":' || toJSONString({name}))" for name in PROPERTIES
        )
    )
    key = list(map(given, mapping.event_key))
    event_id = f"arrayStringConcat([{', '.join(key)}], '\\0')" if key else given("event_id")
    if mapping.ids_per_device:
        # Erasures may know an event by the tracker's own id.
        columns["sent_id"] = stable_uuid(event_id)
        device = given("user_domain_id")
        event_id = f"if({event_id} = '', '', {event_id} || if({device} = '', '', ' ' || {device}))"
    if mapping.event_order:
        # Two digits each. A larger number is no counter, but an id or a time.
        places = [
            f"toUInt8OrZero(extract({record.value(path)}, '^\\\\d\\\\d?$'))"
            for path in mapping.event_order
        ]
        delay = " + ".join(f"{place} * {100**n}" for n, place in enumerate(reversed(places)))
        columns["delay_us"] = f"toString({delay})"
    if mapping.smallest_unit:
        currency = first_filled(
            [given("currency"), rule("property", given("properties"), "currency")]
        )
        whole = in_whole_units(given("revenue"), currency)
        columns["revenue"] = f"if({is_any(mapping.smallest_unit)}, {whole}, {given('revenue')})"
    columns |= {
        "event_id": stable_uuid(record.name(first_filled([event_id, "raw"]))),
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
    for name, ours in {
        "event_type": mapping.event_types,
        "device_type": mapping.device_types,
    }.items():
        if ours:
            columns[name] = (
                f"transform({given(name)}, [{_listed(ours)}], [{_listed(ours.values())}])"
            )
    if mapping.screen_events:
        # Some trackers put the screen's name where an event's stands.
        columns["event_type"] = (
            f"if({is_any(mapping.screen_events)} and {given('event_type')} != 'screen_view', "
            f"'screen', {columns['event_type']})"
        )
    for name in ("event_timestamp", *CLOCKS):
        is_formatted = mapping.date_format and name in mapping.fields
        time = in_iso(given(name), mapping.date_format) if is_formatted else given(name)
        if mapping.local_epochs and mapping.timezone != "UTC":
            time = from_local_epoch(time)
        columns[name] = in_zone(time, mapping.timezone)

    # A record that lacks the path stays an event, so that a wrong mapping is seen in ODS.
    is_other = "".join(
        f" or {record.value(path)} not in ('', {_listed(values)})"
        for path, values in mapping.only_events.items()
    )
    columns["is_event"] = (
        f"not ({is_any(mapping.not_events)} or {is_any(mapping.identify_events)}{is_other})"
    )
    columns["is_provisional"] = is_any(mapping.provisional_events)
    # A record that yields nothing at all gets a second look.
    columns["is_readable"] = (
        f"not {rule('is_too_long', 'raw')} and isValidUTF8(raw) and ({record.fits_line_format} "
        "or startsWith(json, '{') and (event_timestamp != '' or isValidJSON(json)))"
    )
    selected = selected or ", ".join(["raw", *columns])
    return record.select(columns, f"{selected}, {ORIGIN_COLUMNS}", _calls(mapping, records))


def _listed(values: Iterable[str]) -> str:
    return ", ".join(map(text, values))


def _calls(mapping: Mapping, records: str) -> str:
    """A row for each call of a record that has several. Each takes from the record what it lacks.

    Objects are joined as text: the first of two equal keys is read, and JSONMergePatch may throw.
    """
    if not mapping.calls:
        return records
    key = text(mapping.calls)

    def inside(json: str) -> str:
        return f"extract({json}, '^[{{](.*)[}}]$')"

    def joined(members: str) -> str:
        return f"'{{' || arrayStringConcat(arrayFilter(member -> member != '', {members}), ',') || '}}'"

    own = "JSONExtractRaw(call, member.1)"
    merged = joined(f"[{inside(own)}, {inside('member.2')}]")
    shared = (
        "arrayMap(member -> toJSONString(member.1) || ':' || "
        f"multiIf(startsWith(member.2, '{{'), {merged}, {own} != '', {own}, member.2), shared)"
    )
    whole = joined(f"arrayPushBack({shared}, {inside('call')})")
    return f"""(
        select multiIf(call = '', record, startsWith(call, '{{'), {whole}, call) as raw, {ORIGIN_COLUMNS}
        from (
            select
                if(empty(calls), raw, '') as record,
                arrayFilter(member -> member.1 != {key}, JSONExtractKeysAndValuesRaw(request)) as shared,
                JSONExtractArrayRaw(request, {key}) as calls,
                {ORIGIN_COLUMNS}
            from (select *, if(position(raw, {key}) > 0, {rule("json_text", "raw")}, '') as request from {records})
        )
        left array join calls as call
    )"""


def all_lines(mapping: Mapping, records: str) -> str:
    """For each call, a column per stream with its line there, or empty."""
    lines = ", ".join(f"{_line(mapping, stream)} as {stream}" for stream in STREAM_FIELDS)
    return mapped_records(mapping, records, lines)


def stream_lines(stream: str, lines: str) -> str:
    """The stream's STG rows, from those of `all_lines`."""
    return f"select {stream} as raw, {ORIGIN_COLUMNS} from {lines} where {stream} != ''"


def _line(mapping: Mapping, stream: str) -> str:
    names = list(STREAM_FIELDS[stream])
    if stream == "browser":
        names += ["sent_id"] * mapping.ids_per_device + ["delay_us"] * bool(mapping.event_order)
    members = ", ".join(f"'{name}', {name}" for name in names)
    if stream in ("browser", "location") and mapping.provisional_events:
        members += ", 'is_provisional', if(is_provisional, 'true', '')"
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
    return f"['', raw, {line}][1 + ({wanted}) * (1 + is_readable)]"


def _sign_in() -> str:
    """A call that is no event has no browser line, so its device line takes its time."""
    times = ("stated", "created", "sent", "received")
    corrected = f"toString({rule('corrected_instant', *times[1:])})"
    time = f"ifNull(if({rule('is_uncorrected', *times)}, {corrected}, null), stated)"
    # In a lambda, so that each field's alias is copied out once and not for each use.
    given = ", ".join(f"[{name}]" for name in ("event_timestamp", *CLOCKS))
    time = f"arrayMap(({', '.join(times)}) -> {time}, {given})[1]"
    members = f"'identified_at', {time}, 'traits', traits, 'previous_id', previous_id"
    return f"mapFilter((name, value) -> not is_event, map({members}))"
