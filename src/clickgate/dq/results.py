"""What the checks last said, and how to explain a red one."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from clickhouse_connect.driver import Client

from clickgate.common.settings import database
from clickgate.common.terminal import printable
from clickgate.tables import has_table

EXAMPLE_ROWS = 5
MESSAGES = 20
_EXAMPLE_COLUMNS = (
    *("event_id", "click_id", "event_ts", "error_reason", "revenue"),
    *("origin", "origin_position", "too_many_in"),
)
_REBUILD = "To mend it, {full_refresh} rebuilds from STG."
_ACCEPTING = dict.fromkeys(
    ("conflicting_orders", "conflicting_spend", "implausible_amounts", "unknown_statuses"),
    "If they are right as they are",
)
_WAYS_OUT = {
    "orphan_events": "Load the device or geo lines of these clicks, then build. "
    "If the events were inserted by hand, {full_refresh} removes them.",
    "rejected_lines": "Mend the sender. The reasons are in the `_errors` tables of ods. "
    "A time such as 03/04/2025 needs a mapping with a date_format.",
    "empty_loads": "If the file is wrong, take it out with `clickgate unload PATH`, then build.",
    "rejected_rows": "Correct these rows and load them again, then build.",
    "unconverted_revenue": "Load a rate of that day, or of at most max_rate_age_days before: the ECB's "
    "eurofxref-hist.csv, or a file of your own with `--as exchange_rates`.",
    "implausible_amounts": "A rate is what one unit is worth in the reporting currency, and an amount is in whole "
    "units. Correct the file or its mapping.",
    "books_balance": "`clickgate reconcile` shows each amount. " + _REBUILD,
    "attribution_adds_up": _REBUILD,
    "missing_location": "Load the location lines of these events, then build.",
    "missing_device": "Load the device lines of these clicks, then build.",
    "unreadable_revenue": "Send these events again with a plain number, such as 19.99, then build.",
    "large_restatements": "`clickgate diff` shows all that would change.",
    "unique_": _REBUILD,
    "marts_agree": _REBUILD,
    "lines_add_up": _REBUILD,
    "events_add_up": _REBUILD,
}


@dataclass(frozen=True)
class CheckResult:
    name: str
    is_gate: bool
    status: str
    value: float | None
    threshold: str
    failing_rows: int
    failures_table: str
    checked_at: datetime
    # When the present run of results with this status began.
    since: datetime

    @property
    def summary(self) -> str:
        if self.status == "error":
            return f"{self.name} could not be computed."
        value = "unknown" if self.value is None else f"{round(self.value, 4):,.12g}"
        rows = f"{self.failing_rows:,} failing row{'s' * (self.failing_rows != 1)}"
        return f"{self.name}: {rows}; value {value}, breaks at {self.threshold}."


def latest_results(client: Client) -> list[CheckResult]:
    verdicts = f"select * from {database('dq')}.check_verdicts order by check_name"
    rows = client.query(verdicts).result_rows
    return [CheckResult(*row) for row in rows]


def failure_columns(client: Client, check: CheckResult) -> list[str]:
    """Empty for a test that stores no failures."""
    if not (check.failures_table and has_table(client, check.failures_table)):
        return []
    return list(client.query(f"describe table {check.failures_table}").result_columns[0])


def warning(client: Client, check: CheckResult, is_brief: bool = False) -> str:
    """A check whose rows have a `message` column speaks for itself."""
    columns = failure_columns(client, check)
    lines = [
        f"Warning: {check.summary}" + f" The rows are in {check.failures_table}." * bool(columns)
    ]
    if "message" in columns:
        failing = "where is_failing" * ("is_failing" in columns)
        # Those that differ only in ids, names and numbers are alike.
        few_alike = r"limit 2 by replaceRegexpAll(text, '\\S*[0-9A-Z]\\S*', '')" * is_brief
        messages = client.query(
            f"select toValidUTF8(toString(message)) as text from {check.failures_table} {failing} "
            f"order by text {few_alike} limit {MESSAGES}"
        )
        lines += [f"  {message}" for (message,) in messages.result_rows]
    return printable("\n".join(lines))


def _fitting_mappings(client: Client, failures: str) -> Iterator[str]:
    """By the first record of each load that gave nothing."""
    from clickgate.load.recognition import fitting_mapping

    loads = (
        f"landed_at in (select landed_at from {failures} order by landed_at limit {EXAMPLE_ROWS})"
    )
    for origin, used, first in client.query(
        f"select origin, mapping, argMin(toValidUTF8(raw), origin_position) from ("
        f"select * from {database('stg')}.record_raw where {loads} union all "
        f"select * from {database('stg')}.browser_raw where {loads} and mapping = ''"
        ") group by origin, mapping order by origin"
    ).result_rows:
        fitting = fitting_mapping(first.encode())
        if not fitting or fitting == used:
            yield from [
                f"  {origin}: say in the mapping {used} where that field is, and remap."
            ] * bool(used)
        elif used:
            yield (
                f"  {origin} was read with the mapping {used}, and {fitting} would fit. Unload it, and load it "
                f"with --again --mapping {fitting}."
            )
        else:
            yield f"  {origin} is flat events. Unload it, and load it with --mapping {fitting}."


def explain(
    client: Client, check: CheckResult, full_refresh: str = "`clickgate build --full-refresh`"
) -> str:
    """`full_refresh` is how the reader would ask for one."""
    columns = failure_columns(client, check)
    if not columns:
        return printable(f"RED {check.summary}")
    # Of a few columns, each may be the one that tells.
    shown = columns if len(columns) <= 6 else [name for name in _EXAMPLE_COLUMNS if name in columns]
    shown = [name for name in shown or columns if name != "row_key"] or columns
    examples = client.query(
        "select {} from {} {} order by all limit {}".format(
            ", ".join(f"leftUTF8(toValidUTF8(toString(`{name}`)), 400)" for name in shown),
            check.failures_table,
            "where is_failing" * ("is_failing" in columns),
            EXAMPLE_ROWS,
        )
    ).result_rows
    lines = [
        f"RED {check.summary}",
        f"  Since {check.since:%Y-%m-%d %H:%M:%S} UTC. All rows: {check.failures_table}. Examples:",
        *(
            "    " + " ".join(map("{}={}".format, shown, row)).removeprefix("message=")
            for row in examples
        ),
        *(_fitting_mappings(client, check.failures_table) if check.name == "empty_loads" else ()),
        *(
            f"  {way.format(full_refresh=full_refresh)}"
            for prefix, way in _WAYS_OUT.items()
            if check.name.startswith(prefix)
        ),
    ]
    if "row_key" in columns:
        when = _ACCEPTING.get(check.name, "To go on without them")
        lines.append(f'  {when}: clickgate dq accept {check.name} --reason "WHY"')
    return printable("\n".join(lines))
