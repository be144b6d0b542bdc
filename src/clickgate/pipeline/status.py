"""The warehouse at a glance."""

from dataclasses import dataclass

from clickhouse_connect.driver import Client

from clickgate.common.settings import ALL_STREAMS, database
from clickgate.common.terminal import printable
from clickgate.dq.results import CheckResult, explain, latest_results, warning
from clickgate.kafka import health
from clickgate.load.feeds import feed_problems
from clickgate.pipeline import releases
from clickgate.pipeline.runs import Run, complete_runs, latest_runs
from clickgate.tables import count_rows


@dataclass(frozen=True)
class Snapshot:
    landed: dict[str, int]
    unprocessed: dict[str, int]
    waiting_events: int
    quarantined_events: int
    last_run: Run | None
    # The newest that no complete build has made good.
    failed_run: Run | None
    marts_age_s: int | None
    checks: list[CheckResult]
    release: str | None
    is_held: bool
    # What is wrong with each, if anything.
    feeds: dict[str, str]
    erasures: list[str]


def take_snapshot(client: Client) -> Snapshot:
    def rows(layer: str, name: str) -> int:
        return count_rows(client, f"{database(layer)}.{name}") or 0

    landed = {stream: rows("stg", f"{stream}_raw") for stream in ALL_STREAMS}
    runs, marts_age_s = latest_runs(client), _marts_age_s(client)
    # Before the first release, `dq run` fails for want of tables, which is no fault.
    failed = (r for r in runs if r.has_failed and (marts_age_s is not None or r.command != "test"))
    return Snapshot(
        landed=landed,
        unprocessed={s: max(landed[s] - rows("ods", f"{s}_line"), 0) for s in ALL_STREAMS},
        waiting_events=rows("dds", "event_waiting"),
        quarantined_events=rows("dds", "event_quarantine"),
        last_run=runs[0] if runs else None,
        failed_run=next(failed, None),
        marts_age_s=marts_age_s,
        checks=latest_results(client),
        release=releases.describe_current(client),
        is_held=releases.is_held(client),
        feeds=feed_problems(client),
        erasures=unfinished_erasures(client),
    )


def unfinished_erasures(client: Client) -> list[str]:
    """Who asked for each, and when."""
    asked = "asked_by || ' at ' || toString(toDateTime(asked_at)) || ' UTC'"
    rows = client.query(f"select distinct {asked} from {database('stg')}.erasing").result_rows
    return [text for (text,) in rows]


def _marts_age_s(client: Client) -> int | None:
    age: int | None = client.query(
        "select dateDiff('second', maxOrNull(released_at), now64(6)) "
        f"from {database('dq')}.release where run_id in {complete_runs()}"
    ).result_rows[0][0]
    return age


def problems(snapshot: Snapshot | None, max_age_minutes: int) -> list[str]:
    """What `status --check` exits with 1 for."""
    if snapshot is None:
        return ["ClickHouse is not running"]
    found = [f"{check.name} is red" for check in snapshot.checks if check.status == "fail"]
    found += [
        f"{check.name} could not be computed"
        for check in snapshot.checks
        if check.is_gate and check.status == "error"
    ]
    found += [
        f"the feed {name} is overdue or misstated" for name, why in snapshot.feeds.items() if why
    ]
    if snapshot.failed_run:
        found.append(f"a run did not finish ({snapshot.failed_run})")
    if snapshot.erasures:
        found.append("an erasure is unfinished")
    if snapshot.is_held:
        found.append("builds publish nothing since a rollback")
    if snapshot.marts_age_s is None:
        found.append("the marts are not built yet")
    elif snapshot.marts_age_s >= max_age_minutes * 60:
        found.append(f"the marts are stale, at over {max_age_minutes:,} minutes")
    return found


def as_text(client: Client, snapshot: Snapshot) -> str:
    def per_stream(counts: dict[str, int]) -> str:
        return ", ".join(f"{stream} {count:,}" for stream, count in counts.items())

    unfinished = (
        f"Did not finish: {snapshot.failed_run}. The marts are whole. Run `clickgate build`."
    )
    age_s = snapshot.marts_age_s
    lines = [
        f"Landed lines: {per_stream(snapshot.landed)}",
        f"Waiting for a build: {per_stream(snapshot.unprocessed)}",
        *(printable(why or f"The feed {name} is on time.") for name, why in snapshot.feeds.items()),
        *health.describe(client),
        f"Events waiting for their click: {snapshot.waiting_events:,}",
        f"Events in quarantine: {snapshot.quarantined_events:,}",
        f"Last run: {snapshot.last_run or 'none'}",
        *[unfinished] * bool(snapshot.failed_run),
        *(
            printable(
                f"An erasure is unfinished, asked for by {who}. `clickgate build` finishes it."
            )
            for who in snapshot.erasures
        ),
        *filter(None, [snapshot.release]),
        *["The draft is not published, and the checks are of the draft. See `clickgate diff`."]
        * releases.has_waiting_draft(client),
        "Marts: not built yet"
        if age_s is None
        else f"Marts' age: {age_s // 60:,} min {age_s % 60} s",
        *(warning(client, check) for check in snapshot.checks if check.status == "warn"),
        *(printable(f"The check {c.summary}") for c in snapshot.checks if c.status == "error"),
        *(explain(client, check) for check in snapshot.checks if check.status == "fail"),
    ]
    return "\n".join(lines)
