"""
### Watches the warehouse, hourly

Looks at yesterday's volume, STG's freshness, overdue feeds, today's rejected lines, the gates and the
marts' age. It sends a message when the set of problems changes, not every hour.

An empty warehouse is no problem. Data that has waited `max_marts_age_minutes` for its first build is one.
"""

from airflow.sdk import DAG, Param

from clickgate.airflow import DQRunner, monitor
from clickgate.airflow.alerts import Alert
from clickgate.airflow.defaults import dag_defaults, pipeline_cron

with DAG(
    "data_quality_monitor",
    doc_md=__doc__,
    params={"max_marts_age_minutes": Param(120, type="integer", minimum=0)},
    **dag_defaults(schedule="7 * * * *" if pipeline_cron() else None),
):
    runners = [
        DQRunner(group="volume", date=monitor.yesterday(), retries=0),
        DQRunner(group="freshness", retries=0),
        DQRunner(group="parsing", retries=0),
    ]
    monitor.require_marts() >> runners
    monitor.report_changes([runner.output for runner in runners]) >> Alert()  # type: ignore[misc]
