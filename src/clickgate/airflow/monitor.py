"""The hourly look at the warehouse, which speaks only when something changes."""

from datetime import timedelta

from airflow.sdk import Variable, get_current_context, task
from clickhouse_connect.driver import Client

from clickgate.airflow import defaults
from clickgate.airflow.alerts import notify
from clickgate.common.settings import database
from clickgate.dq.groups import reporting_date
from clickgate.pipeline.status import take_snapshot

_STATE = "clickgate_monitor_problems"


@task
def yesterday() -> str:
    """The newest day that is complete."""
    return (reporting_date() - timedelta(days=1)).isoformat()


@task
def report_changes(run_ids: list[str]) -> None:
    max_age_minutes = get_current_context()["params"]["max_marts_age_minutes"]
    now = find_problems(defaults.client(), run_ids, max_age_minutes)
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
    problems = {
        name: f"{name} could not be computed."
        if value is None
        else f"{name} is {value:g} ({rule})."
        for name, value, rule in client.query(
            f"select check_name, value, threshold from {database('dq')}.check_results "
            "where run_id in {run_ids:Array(String)} and status in ('warn', 'fail', 'error')",
            {"run_ids": run_ids},
        ).result_rows
    }
    # Gates, the one on orphans among them, as the last build found them on whole tables.
    problems |= {c.name: c.summary for c in snapshot.checks if c.is_gate and c.status != "pass"}
    problems |= {f"feed {name}": problem for name, problem in snapshot.feeds.items() if problem}
    if snapshot.marts_age_s is None:
        problems["marts_age"] = "marts_age: the marts have never been built."
    elif snapshot.marts_age_s > max_age_minutes * 60:
        problems["marts_age"] = f"marts_age is {snapshot.marts_age_s // 60} minutes."
    return dict(sorted(problems.items()))
