"""The hourly look at the warehouse, which speaks only when something changes."""

from datetime import timedelta

from airflow.sdk import Variable, get_current_context, task
from airflow.sdk.exceptions import AirflowSkipException
from clickhouse_connect.driver import Client

from clickgate.airflow import defaults
from clickgate.airflow.alerts import notify
from clickgate.airflow.emptiness import first_landed_s_ago, is_empty
from clickgate.common.errors import Refused
from clickgate.common.settings import database
from clickgate.dq.groups import reporting_date
from clickgate.load.feeds import read_feed
from clickgate.pipeline.releases import confirmations
from clickgate.pipeline.status import Snapshot, take_snapshot
from clickgate.warehouse import schema

_STATE = "clickgate_monitor_problems"


@task
def require_marts() -> None:
    """The checks that follow could only fail to find their tables."""
    warehouse = defaults.client()
    schema.ensure(warehouse)
    if is_empty(warehouse) or not confirmations(warehouse):
        raise AirflowSkipException("There are no marts to check yet.")


@task
def yesterday() -> str:
    """The newest day that is complete."""
    return (reporting_date() - timedelta(days=1)).isoformat()


@task(trigger_rule="none_failed")
def report_changes(run_ids: list[str | None]) -> None:
    max_age_minutes = get_current_context()["params"]["max_marts_age_minutes"]
    now = find_problems(defaults.client(), list(filter(None, run_ids)), max_age_minutes)
    before = set(Variable.get(_STATE, default=[], deserialize_json=True))
    if now.keys() != before:
        lines = [f"{'Still' if name in before else 'New'}: {text}" for name, text in now.items()]
        lines += [f"Cleared: {name}" for name in sorted(before - now.keys())]
        notify(
            "Data quality has changed" if now else "Data quality has recovered", "\n".join(lines)
        )
        Variable.set(_STATE, sorted(now), serialize_json=True)


def find_problems(client: Client, run_ids: list[str], max_age_minutes: int) -> dict[str, str]:
    snapshot = take_snapshot(client)
    problems = _feed_problems(client, snapshot)
    if not is_empty(client):
        problems |= _broken_checks(client, run_ids)
        # Gates, the one on orphans among them, as the last build found them on whole tables.
        problems |= {c.name: c.summary for c in snapshot.checks if c.is_gate and c.status != "pass"}
        problems |= _age_problem(client, snapshot.marts_age_s, max_age_minutes * 60)
    return dict(sorted(problems.items()))


def _broken_checks(client: Client, run_ids: list[str]) -> dict[str, str]:
    """Before the first release a check has no tables, and the marts' age speaks for it."""
    dq = database("dq")
    rows = client.query(
        f"select check_name, value, threshold from {dq}.check_results "
        "where run_id in {run_ids:Array(String)} and (status in ('warn', 'fail') or status = 'error' "
        f"and checked_at > (select minOrNull(released_at) from {dq}.release))",
        {"run_ids": run_ids},
    ).result_rows
    return {
        name: f"{name} could not be computed."
        if value is None
        else f"{name} is {value:g} ({rule})."
        for name, value, rule in rows
    }


def _age_problem(client: Client, marts_age_s: int | None, max_age_s: int) -> dict[str, str]:
    if marts_age_s is not None:
        age_s, text = marts_age_s, "marts_age is {} minutes."
    else:
        age_s = first_landed_s_ago(client)
        text = "marts_age: data landed {} minutes ago, and the marts have never been built."
    return {"marts_age": text.format(age_s // 60)} if age_s >= max_age_s else {}


def _feed_problems(client: Client, snapshot: Snapshot) -> dict[str, str]:
    return {
        f"feed {name}": problem
        for name, problem in snapshot.feeds.items()
        if problem and not _awaits_first_file(client, name)
    }


def _awaits_first_file(client: Client, feed: str) -> bool:
    """In a new warehouse, a feed has as long for its first file as for any other."""
    try:
        hours = read_feed(feed).overdue_after_hours
    except Refused:
        return False
    stg = database("stg")
    return bool(
        client.command(
            f"select (select count() from {stg}.seen_files where feed = {{feed:String}}) = 0 "
            "and now() - min(metadata_modification_time) < {hours:Float64} * 3600 "
            "from system.tables where database = {stg:String}",
            {"feed": feed, "hours": hours, "stg": stg},
        )
    )
