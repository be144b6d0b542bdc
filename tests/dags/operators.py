"""Uses each argument of DQRunner and DQStatus. The sample world runs from 1 to 8 January 2025."""

from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.sdk import DAG, chain, task

from clickgate.airflow import DQRunner, DQStatus

RANGE = {"date_from": "2025-01-01", "date_to": "2025-01-04"}
MISSPELLED = {"no_such_column": 1}

with DAG("operators", params={"day": "2025-01-01"}):
    # The run's date is 8 January, whose reference is the 1st.
    passed = DQRunner(group="volume", runtime_params={"event_type": ["pageview", "purchase"]})
    unreferenced = DQRunner(group="volume", date="{{ params.day }}", task_id="no_reference")
    broken = DQRunner(
        group="volume",
        date="2025-01-02",
        runtime_params={"event_type": "x' or '1'='1"},
        fail=True,
        task_id="broken",
    )
    skipped = DQRunner(group="volume", force=False, task_id="skipped")
    statuses = DQStatus(
        group="volume", **RANGE, xcom_push=True, fail_if_negative=False, task_id="range"
    )

    @task.branch
    def choose(by_date):
        return "hold" if min(by_date.values()) < 0 else "publish"

    chain(passed, unreferenced, broken, skipped, statuses)
    choose(statuses.output) >> [EmptyOperator(task_id="hold"), EmptyOperator(task_id="publish")]
    statuses >> [
        DQStatus(group="volume"),
        DQStatus(group="volume", date="2025-01-02", task_id="fails_on_broken"),
        DQStatus(group="volume", date="2025-01-03", task_id="fails_on_no_result"),
        DQRunner(group="volume", runtime_params=MISSPELLED, task_id="tolerates_error"),
        DQRunner(group="volume", runtime_params=MISSPELLED, fail=True, task_id="fails_on_error"),
        DQRunner(group="volume", dq_job_wait_time=0.1, fail=True, task_id="fails_on_timeout"),
        DQRunner(group="parsing", date="2025-01-05", wait=False, task_id="detached"),
    ]
