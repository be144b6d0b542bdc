"""SQL that respells a source's times for ODS: by the mapping's date format, and in its zone."""

import re

from clickhouse_connect.driver.binding import format_str as text

from clickgate.mapping.rules import rule

# Whether day or month comes first, only a format can tell.
NEEDS_FORMAT = text(r"^(\d\d?[-/]\d\d?[-/](\d\d|\d{4})|\d\d?\.\d\d?\.\d\d)(\D|$)")
FORMAT_ADVICE = 'Give its format in a mapping, as date_format: "%d/%m/%Y" or "%m/%d/%Y"'
_MONTHS = "['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec']"
_TIME = (
    r"(?:(?:,?[ T]+|:)(\d\d?)(:\d\d(?::\d\d(?:\.\d+)?)?) ?([AaPp][Mm])?( ?(?:Z|UTC|[+-][\d:]+))?)?$"
)


def order_of(date_format: str) -> str:
    """Such as `dmy`, from `%d/%m/%Y` or `DD/MM/YYYY`. A time may follow, and is read as usual."""
    found = re.match(
        r"%?([dmy])\1*([-/. ])%?([dmy])\3*\2%?([dmy])", date_format.lower().replace("%b", "%m")
    )
    order = found[1] + found[3] + found[4] if found else ""
    if sorted(order) != ["d", "m", "y"]:
        raise ValueError(f"date_format is {date_format}. Write it as %d/%m/%Y or MM/DD/YYYY.")
    return order


def in_iso(value: str, date_format: str) -> str:
    """ISO 8601 if the value has one reading, or fits the format. Else the value as it is."""
    two, year = r"(\d\d?)", r"(\d{4})"
    shapes = {
        rf"{year}[-/.]{two}[-/.]{two}": "ymd",
        r"(20\d\d)(\d\d)(\d\d)": "ymd",
        rf"(?:\pL+, )?(\pL{{3}})\pL*\.? {two},? {year}": "mdy",
        rf"(?:\pL+, )?{two}[- ](\pL{{3}})\pL*\.?[- ]{year}": "dmy",
    }
    if date_format:
        order = order_of(date_format)
        parts = {"y": r"(\d{4}|\d\d)", "m": r"(\pL{3})" if "%b" in date_format else two, "d": two}
        shapes = {"[-/. ]".join(parts[part] for part in order): order} | shapes
    shapes.setdefault(rf"{two}\.{two}\.{year}", "dmy")

    def groups(shape: str, order: str) -> str:
        places = [order.index(part) + 1 for part in "ymd"] + [4, 5, 6, 7]
        return f"arrayMap(n -> extractGroups({value}, {text(f'^{shape}{_TIME}')})[n], {places})"

    readings = ", ".join(groups(shape, order) for shape, order in shapes.items())
    month = f"if(match(p[2], '\\\\d'), p[2], toString(indexOf({_MONTHS}, lower(p[2]))))"
    hour = "if(p[6] = '', p[4], toString(toUInt8OrZero(p[4]) % 12 + 12 * (lower(p[6]) = 'pm')))"
    spelled = (
        f"leftPad(p[1], 4, '20') || '-' || leftPad({month}, 2, '0') || '-' || leftPad(p[3], 2, '0') "
        f"|| if(p[4] = '', '', ' ' || {hour} || p[5] || p[7])"
    )
    return f"arrayPushBack(arrayMap(p -> {spelled}, arrayFilter(p -> p[1] != '', [{readings}])), {value})[1]"


def in_zone(value: str, timezone: str) -> str:
    """With the zone's offset, if it is a time that has none."""
    if timezone == "UTC":
        return value
    zone = text(timezone)
    offset = f"formatDateTime(parseDateTime64BestEffortOrZero({value}, 0, {zone}), '%z', {zone})"
    return f"{value} || if(match({value}, '^{rule('local_time_shapes')}$'), {offset}, '')"


def from_local_epoch(value: str) -> str:
    """As a time with no offset, if it is an epoch."""
    instant = f"toString({rule('instant_or_null', 'epoch')})"
    is_epoch = r"match(epoch, '^\\d+(\\.\\d+)?$')"
    return f"arrayMap(epoch -> ifNull(if({is_epoch}, {instant}, null), epoch), [{value}])[1]"
