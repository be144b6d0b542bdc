"""A table's mapping as SQL. It renames and respells: ODS judges the rows."""

import re

from clickhouse_connect.driver.binding import format_str as text

from clickgate.mapping.definition import Mapping, plain_name
from clickgate.mapping.extraction import filled_in, first_filled, is_selected
from clickgate.mapping.kinds import COUNTS, KINDS, MONEY, NUMBERS, TIMES
from clickgate.mapping.numbers import computed, in_whole_units
from clickgate.mapping.paths import (
    COLUMN,
    VALUE,
    Step,
    as_regex,
    column_regex,
    is_arithmetic,
    steps_of,
)
from clickgate.mapping.rules import rule
from clickgate.mapping.sql import ORIGIN_COLUMNS
from clickgate.mapping.times import NEEDS_FORMAT, in_iso, in_zone

_AMBIGUOUS = text(r"^[+-]?[1-9]\d{0,2}[.,]\d{3}$")
_BLANKS = "('', '-', '--', '\u2013', '\u2014', 'null', 'n/a', '\\\\n')"
_MAY_BE_BLANK = (
    *(*NUMBERS, *TIMES, *COUNTS, "currency", "campaign", "campaign_id"),
    *("account", "product_id", "alternate_id"),
)
_CELL = "trimBoth(JSONExtract(member.2, 'String'))"
_HAS_WORDS = r"match({}, '(?i)\\pL{{2}}|^\\pL$') and not match({}, '^[A-Z]{{3}} ?[\\d.,]+$')"


def mapped_rows(mapping: Mapping, records: str) -> str:
    """Each record, with `names` for its columns, and a text column for each of ours."""
    columns = KINDS[mapping.kind].columns
    given = ", ".join(f"{_given(mapping, name)} as given_{name}" for name in columns)
    is_in_cents = is_selected(mapping.smallest_unit, lambda source: _value(mapping, "", source))
    read = f"select *, {given}, {is_in_cents} as is_in_smallest_unit"
    read = _carried_down(mapping, f"{read} from ({_cells(mapping, records)})")
    respelled = ", ".join(f"{_respelled(mapping, name)} as our_{name}" for name in columns)
    return f"select *, {respelled} from (select *, {_decimal_mark(mapping)} as mark from ({read}))"


def table_lines(mapping: Mapping, records: str) -> str:
    """The rows of stg.table_raw. They leave out an empty value, unless the kind requires it."""
    kind = KINDS[mapping.kind]
    fields = {
        "kind": text(mapping.kind),
        **{name: f"our_{name}" for name in kind.columns},
        "label": _label(mapping),
        "traits": _traits(mapping) if kind.keeps_traits else "''",
    }
    if mapping.kind in ("orders", "ad_spend"):
        # Only to tell a few rows apart, and too short to say anything of a customer.
        fields["row_hash"] = "toString(toUInt32(cityHash64(raw, column.1)))"
    if mapping.kind == "ad_spend":
        fields["layout"] = "toString(cityHash64(arraySort(names)))"
        fields["breakdown"] = _breakdown(mapping)
    members = ", ".join(f"'{name}', {value}" for name, value in fields.items())
    kept = f"value != '' or has({list(kind.required)}, name)"
    line = f"toJSONString(mapFilter((name, value) -> {kept}, map({members})))"
    # A record that cannot be read goes on as it is, and ODS rejects it with the reason.
    is_readable = f"notEmpty(names) and not {rule('is_too_long', 'raw')} and isValidUTF8(raw)"
    has_cell = f"column.1 != '' or not ({is_readable})" if mapping.each_column else "true"
    return (
        f"select line as raw, {ORIGIN_COLUMNS} from (select [raw, {line}][1 + ({is_readable})] as line, "
        f"{ORIGIN_COLUMNS} from ({mapped_rows(mapping, records)}) where {has_cell})"
    )


def lacks_format(name: str) -> str:
    """Whether a row of `mapped_rows` has a value there that the mapping leaves two readings of."""
    if name in TIMES:
        return f"match(our_{name}, {NEEDS_FORMAT})"
    return f"position(our_{name}, '?') > 0 and position(given_{name}, '?') = 0"


def _cells(mapping: Mapping, records: str) -> str:
    """A row for each record, or for each of its filled cells that `each_column` names."""
    parsed = f"""
        select
            raw, {ORIGIN_COLUMNS},
            JSONExtractKeysAndValuesRaw({rule("json_text", "raw")}) as members,
            members.1 as names,
            arrayMap(name -> {_plain("name")}, names) as plain_names
        from {records}"""
    if not mapping.each_column:
        return f"select *, ('', '') as column, mapFromArrays(plain_names, members.2) as cells from ({parsed})"
    regex = text(column_regex(mapping.each_column))
    return f"""
        select *, column, mapFromArrays(
            arrayConcat(['{COLUMN}', '{VALUE}'], plain_names),
            arrayConcat([toJSONString(extract(column.1, {regex})), column.2], members.2)
        ) as cells
        from ({parsed})
        left array join arrayFilter(
            member -> match(member.1, {regex}) and lower({_CELL}) not in {_BLANKS}, members
        ) as column"""


def _plain(name: str) -> str:
    """As definition.plain_name."""
    return f"replaceRegexpAll(lowerUTF8({name}), '[\\\\s_-]', '')"


def _cell(path: str) -> str:
    """As JSON: the column of that whole name, else what the path leads to within its first one."""
    whole, (first, *rest) = f"cells[{text(plain_name(path))}]", steps_of(path)
    if not rest and first == Step(first.key):
        return whole
    nested = _item(f"JSONExtract(cells[{text(plain_name(first.key))}], 'String')", first)
    for step in rest:
        nested = _item(f"JSONExtractRaw({nested}, {text(step.key)})", step)
    return first_filled([whole, nested])


def _item(json: str, step: Step) -> str:
    if step.field:
        own = f"JSONExtract(item, {text(step.field)}, 'String')"
        is_chosen = f"match({own}, {text(as_regex([step.value]))})"
        return f"arrayFirst(item -> {is_chosen}, JSONExtractArrayRaw({json}))"
    return json if step.position is None else f"JSONExtractRaw({json}, {step.position + 1})"


def _value(mapping: Mapping, name: str, source: str) -> str:
    if source.startswith("="):
        return filled_in(source, lambda path: _value(mapping, name, path))
    value = f"trimBoth(JSONExtract({_cell(source)}, 'String'))"
    if name in NUMBERS:
        # A number of JSON or Parquet has one reading, and keeps it by a fourth decimal.
        value = f"{value} || if(match({_cell(source)}, {_AMBIGUOUS}), '0', '')"
    return f"if(lower({value}) in {_BLANKS}, '', {value})" if name in _MAY_BE_BLANK else value


def _given(mapping: Mapping, name: str) -> str:
    sources = mapping.sources_of(name)
    values = [_value(mapping, name, source) for source in sources]
    if name == "refunded_amount" and name not in mapping.carry_down:
        # An empty cell says that nothing was refunded. A file without the column does not.
        values += [f"if({_cell(path)} != '', '0', '')" for path in sources]
    if name == "currency" and name not in mapping.defaults:
        # As in `Amount spent (USD)`.
        for path in mapping.fields.get("amount", []) + mapping.fields.get("spend", []):
            for code in re.findall(r"\((?!NET|VAT)([A-Z]{3})\)$", path):
                values.append(f"if({_cell(path)} != '', '{code}', '')")
    return first_filled([*values, text(mapping.defaults.get(name, ""))])


def _carried_down(mapping: Mapping, rows: str) -> str:
    """A field takes its value from the last row that has it, or has one that is listed before it."""
    if not (carried := mapping.carry_down):
        return rows
    within = ", given_order_id" * (mapping.kind == "orders" and "order_id" not in carried)
    above = (
        f"over (partition by landed_at{within} order by origin_position rows unbounded preceding)"
    )
    # A row of nothing but figures is one of totals, and goes with no row above it.
    is_figure = rf"match({_CELL}, '^(\\pL{{3}} )?\\PL?[\\d., ]*\\PL?$')"
    is_of_totals = f"arrayAll(member -> {is_figure}, members)"
    values = []
    for number, name in enumerate(carried, 1):
        starts = " or ".join(f"given_{one} != ''" for one in carried[:number])
        values.append(f"anyLastIf(given_{name}, {starts} or {is_of_totals}) {above} as own_{name}")
    replaced = ", ".join(f"own_{name} as given_{name}" for name in carried)
    return f"select * replace ({replaced}) from (select *, {', '.join(values)} from ({rows}))"


def _operands(mapping: Mapping, name: str) -> str:
    if any(map(is_arithmetic, mapping.sources_of(name))):
        return f"splitByRegexp(' [*/] ', given_{name})"
    return f"[given_{name}]"


def _decimal_mark(mapping: Mapping) -> str:
    """The mapping's, else the one that the file's other numbers show, else empty."""
    columns = KINDS[mapping.kind].columns
    operands = [_operands(mapping, name) for name in columns if name in NUMBERS]
    if mapping.decimal_mark or not operands:
        return f"'{mapping.decimal_mark}'"
    numbers = f"arrayMap(given -> {rule('number_in', 'given')}, arrayConcat({', '.join(operands)}))"

    def shows(mark: str, other: str) -> str:
        shape = rf"[{mark}](\d\d?|\d{{4,}})$|(^-?0|\d{{4}}|\D\d{{3}})[{mark}]\d+$|[{other}]\d{{3}}[{other}]"
        found = [f"arrayExists(number -> match(number, {text(shape)}), {numbers})"]
        # A count has no decimals, so its mark parts thousands.
        thousands = text(rf"^[1-9]\d?\d?([{other}]\d{{3}})+$")
        found += [f"match(given_{name}, {thousands})" for name in columns if name in COUNTS]
        return f"max({' or '.join(found)}) over (partition by landed_at)"

    comma, point = shows(",", "."), shows(".", ",")
    # Rates have three decimals far more often than thousands.
    is_rate = "match(given_rate, '[.]')" if "rate" in columns else "false"
    return f"multiIf({comma} and {point}, '', {comma}, ',', {point} or {is_rate}, '.', '')"


def _respelled(mapping: Mapping, name: str) -> str:
    given = f"given_{name}"
    if name in TIMES:
        return in_zone(in_iso(given, mapping.date_format), mapping.timezone)
    if name in COUNTS:
        return rf"replaceRegexpAll({given}, '[.,]\\d\\d?$|\\D', '')"
    if name == "status" and mapping.statuses:
        cases = "".join(
            f"match({given}, {text('(?i)' + as_regex([theirs]))}), {text(ours)}, "
            # Those with no wildcard first, so that a mapping can add to one that ends with `*`.
            for theirs, ours in sorted(mapping.statuses.items(), key=lambda pair: "*" in pair[0])
        )
        return f"multiIf({cases}{given})"
    if name not in NUMBERS:
        return given
    value = _number(given)
    if any(map(is_arithmetic, mapping.sources_of(name))):
        plain = rule("number_in", "given")
        operands = f"arrayMap(given -> {_number(plain)}, {_operands(mapping, name)})"
        operator = f"extract({given}, ' [*/] ')"
        result = computed(f"replaceOne(arrayStringConcat({operands}, '\\n'), '\\n', {operator})")
        sign = f"extract({given}, '{rule('currency_sign')}')"
        value = f"trimBoth({result} || ' ' || {sign})"
    if name in MONEY and mapping.smallest_unit:
        value = f"if(is_in_smallest_unit, {in_whole_units(value, 'given_currency')}, {value})"
    return value


def _number(given: str) -> str:
    """With one reading. With no mark known, the question mark makes ODS reject it."""
    number = rule("number_in", given)
    return (
        f"multiIf(not match({number}, {_AMBIGUOUS}), {given}, mark = '', {given} || '?', "
        f"position({number}, mark) > 0, replaceRegexpOne({given}, '\\\\d{{3}}(\\\\D*)$', "
        f"right({number}, 3) || '0\\\\1'), replaceRegexpOne({given}, '(\\\\d)[.,]', '\\\\1'))"
    )


def _label(mapping: Mapping) -> str:
    """What may mark it as a row of totals: its first cell, a key, or one such as `Total: Account`."""
    cells = f"arrayFilter(cell -> cell != '', arrayMap(member -> {_CELL}, members))"
    keys = [f"given_{name}" for name in KINDS[mapping.kind].required if name not in NUMBERS]
    marked = f"arrayFilter((cell, n) -> n = 1 or position(cell, ':') > 0, {cells}, arrayEnumerate({cells}))"
    return f"arrayFirst(cell -> match(cell, '{rule('totals_label')}'), arrayConcat({marked}, [{', '.join(keys)}]))"


def _unread(mapping: Mapping) -> str:
    """Whether `member` is of a column that the mapping does not read."""
    return f"not has([{', '.join(map(text, sorted(mapping.columns_read)))}], {_plain('member.1')})"


def _breakdown(mapping: Mapping) -> str:
    """A hash of the further cells that say what a row of spend is for, such as its ad group.

    Figures and states are left out, since they change from one export of the same row to the next.
    """
    is_named = f"match(member.1, {text('(?i)' + as_regex(mapping.breakdowns))})"
    is_key = r"match(member.1, '(?i)(\\b|_)(id|hour|group|set)$')"
    is_state = r"match(member.1, '(?i)status|state$|delivery|budget|bid|sync|load|export|_at$')"
    is_guessed = f"({is_key} or {_HAS_WORDS.format(_CELL, _CELL)}) and not {is_state}"
    is_breakdown = is_named if mapping.breakdowns else is_guessed
    # An ad group keeps its id when it is renamed.
    has_id = f"has(plain_names, replaceRegexpOne({_plain('member.1')}, 'name$', '') || 'id')"
    is_further = f"{_unread(mapping)} and {is_breakdown} and not {has_id}"
    cells = f"arrayMap(member -> (member.1, {_CELL}), arrayFilter(member -> {is_further}, members))"
    return f"if(empty({cells}), '', toString(cityHash64(arraySort({cells}))))"


def _traits(mapping: Mapping) -> str:
    """The columns that the kind does not name, under their own names or the mapping's."""
    own = KINDS[mapping.kind].columns
    renamed = {name: _given(mapping, name) for name in mapping.names if name not in own}
    others = (
        f"arrayMap(member -> (lowerUTF8(member.1), {_CELL}), arrayFilter("
        f"member -> {_unread(mapping)} and not match(member.1, '^column \\\\d+$'), members))"
    )
    pairs = ", ".join(f"({text(name.lower())}, {value})" for name, value in renamed.items())
    return f"toJSONString(arrayConcat([{pairs}], {others})::Map(String, String))"
