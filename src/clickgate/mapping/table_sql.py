"""A table's mapping as SQL. It renames and respells: ODS judges the rows."""

from clickhouse_connect.driver.binding import format_str as text

from clickgate.mapping.definition import Mapping, plain_name
from clickgate.mapping.extraction import first_filled
from clickgate.mapping.kinds import KINDS, NUMBERS, TIMES
from clickgate.mapping.rules import rule
from clickgate.mapping.sql import ORIGIN_COLUMNS
from clickgate.mapping.times import NEEDS_FORMAT, in_iso, in_zone

_AMBIGUOUS = text(r"^[+-]?[1-9]\d{0,2}[.,]\d{3}$")
_BLANKS = "('-', '--', '\u2013', '\u2014', 'null', 'n/a', '\\\\n')"


def mapped_rows(mapping: Mapping, records: str) -> str:
    """Each record, with `names` for its columns, and a text column for each of ours."""
    columns = KINDS[mapping.kind].columns
    given = ", ".join(f"{_given(mapping, name)} as given_{name}" for name in columns)
    read = f"""
        with {rule("json_text", "raw")} as json
        select
            raw, {ORIGIN_COLUMNS},
            JSONExtractKeysAndValuesRaw(json) as members,
            members.1 as names,
            mapFromArrays(arrayMap(name -> {_plain("name")}, names), members.2) as cells,
            {given}
        from {records}"""
    respelled = ", ".join(f"{_respelled(mapping, name)} as our_{name}" for name in columns)
    return f"select *, {_decimal_mark(mapping)} as mark, {respelled} from ({read})"


def table_lines(mapping: Mapping, records: str) -> str:
    """The rows of stg.table_raw. They leave out an empty value, unless the kind requires it."""
    kind = KINDS[mapping.kind]
    first_cell = (
        "arrayFirst(cell -> cell != '', arrayMap(cell -> JSONExtractString(cell), members.2))"
    )
    labels = [first_cell, *(f"given_{name}" for name in kind.required if name not in NUMBERS)]
    fields = {
        "kind": text(mapping.kind),
        **{name: f"our_{name}" for name in kind.columns},
        "label": f"arrayFirst(cell -> match(cell, '{rule('totals_label')}'), [{', '.join(labels)}])",
        "traits": _traits(mapping) if kind.keeps_traits else "''",
    }
    members = ", ".join(f"'{name}', {value}" for name, value in fields.items())
    kept = f"value != '' or has({list(kind.required)}, name)"
    line = f"toJSONString(mapFilter((name, value) -> {kept}, map({members})))"
    # A record that cannot be read goes on as it is, and ODS rejects it with the reason.
    is_readable = f"notEmpty(names) and not {rule('is_too_long', 'raw')} and isValidUTF8(raw)"
    return (
        f"select line as raw, {ORIGIN_COLUMNS} from (select [raw, {line}][1 + ({is_readable})] as line, "
        f"{ORIGIN_COLUMNS} from ({mapped_rows(mapping, records)}))"
    )


def lacks_format(name: str) -> str:
    """Whether a row of `mapped_rows` has a value there that the mapping leaves two readings of."""
    if name in TIMES:
        return f"match(our_{name}, {NEEDS_FORMAT})"
    return f"endsWith(our_{name}, '?') and our_{name} != given_{name}"


def _plain(name: str) -> str:
    """As definition.plain_name."""
    return f"replaceRegexpAll(lowerUTF8({name}), '[\\\\s_-]', '')"


def _cell(path: str) -> str:
    first, *rest = path.split(".")
    nested = f"JSONExtractRaw(cells[{text(plain_name(first))}], {', '.join(map(text, rest))})"
    return first_filled([f"cells[{text(plain_name(path))}]", *[nested] * bool(rest)])


def _given(mapping: Mapping, name: str) -> str:
    values = []
    for cell in map(_cell, mapping.sources_of(name)):
        value = f"trimBoth(JSONExtract({cell}, 'String'))"
        if name in NUMBERS:
            # A number of JSON or Parquet has one reading, and keeps it by a fourth decimal.
            value = f"{value} || if(match({cell}, {_AMBIGUOUS}), '0', '')"
        if name in (*NUMBERS, *TIMES, "currency", "campaign"):
            value = f"if(lower({value}) in {_BLANKS}, '', {value})"
        values.append(value)
    if name == "refunded_amount":
        # An empty cell says that nothing was refunded. A file without the column does not.
        values += [f"if({_cell(path)} != '', '0', '')" for path in mapping.sources_of(name)]
    return first_filled([*values, text(mapping.defaults.get(name, ""))])


def _decimal_mark(mapping: Mapping) -> str:
    """The mapping's, else the one that the file's other numbers show, else empty."""
    numbers = [rule("number_in", f"given_{n}") for n in KINDS[mapping.kind].columns if n in NUMBERS]
    if mapping.decimal_mark or not numbers:
        return f"'{mapping.decimal_mark}'"

    def shows(mark: str, other: str) -> str:
        shape = rf"[{mark}](\d\d?|\d{{4,}})$|(^-?0|\d{{4}}|\D\d{{3}})[{mark}]\d+$|[{other}]\d{{3}}[{other}]"
        found = " or ".join(f"match({number}, {text(shape)})" for number in numbers)
        return f"max({found}) over (partition by landed_at)"

    comma, point = shows(",", "."), shows(".", ",")
    # Rates have three decimals far more often than thousands.
    is_rate = "match(given_rate, '[.]')" if "rate" in KINDS[mapping.kind].columns else "false"
    return f"multiIf({comma} and {point}, '', {comma}, ',', {point} or {is_rate}, '.', '')"


def _respelled(mapping: Mapping, name: str) -> str:
    given = f"given_{name}"
    if name in TIMES:
        return in_zone(in_iso(given, mapping.date_format), mapping.timezone)
    if name not in NUMBERS:
        return given
    number = rule("number_in", given)
    # With no mark known, the question mark makes ODS reject it.
    return (
        f"multiIf(not match({number}, {_AMBIGUOUS}), {given}, mark = '', {given} || '?', "
        f"position({number}, mark) > 0, replaceRegexpOne({given}, '\\\\d{{3}}(\\\\D*)$', "
        f"right({number}, 3) || '0\\\\1'), replaceRegexpOne({given}, '(\\\\d)[.,]', '\\\\1'))"
    )


def _traits(mapping: Mapping) -> str:
    """The columns that the kind does not name, under their own names or the mapping's."""
    own = KINDS[mapping.kind].columns
    renamed = {name: _given(mapping, name) for name in mapping.names if name not in own}
    used = [plain_name(path) for name in mapping.names for path in mapping.sources_of(name)]
    others = (
        "arrayMap(member -> (lowerUTF8(member.1), trimBoth(JSONExtract(member.2, 'String'))), "
        f"arrayFilter(member -> not has([{', '.join(map(text, used))}], {_plain('member.1')}) "
        "and not match(member.1, '^column \\\\d+$'), members))"
    )
    pairs = ", ".join(f"({text(name.lower())}, {value})" for name, value in renamed.items())
    return f"toJSONString(arrayConcat([{pairs}], {others})::Map(String, String))"
