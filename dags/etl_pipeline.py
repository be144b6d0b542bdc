"""
### Builds the marts from STG, behind the gate

If a task in **gate** is red, no mart is touched, and that task's log has the count, examples and
the way out. Each layer's `dbt_build` task has dbt's log. Clear a model's task to rerun that model.

`full_refresh` rebuilds ods, dds and dm from STG.
"""

from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.sdk import DAG, AssetOrTimeSchedule, CronTriggerTimetable, Param

from clickgate.airflow import MARTS, STG, steps
from clickgate.airflow.alerts import Alert
from clickgate.airflow.defaults import dag_defaults, pipeline_cron
from clickgate.airflow.graph import render_dbt

cron = pipeline_cron()
schedule = (
    AssetOrTimeSchedule(timetable=CronTriggerTimetable(cron, timezone="UTC"), assets=STG)
    if cron
    else [STG]
)

with DAG(
    "etl_pipeline",
    doc_md=__doc__,
    params={"full_refresh": Param(False, type="boolean")},
    **dag_defaults(schedule=schedule),
) as dag:
    dbt = render_dbt(dag)
    publish = EmptyOperator(task_id="publish", outlets=[MARTS])

    steps.precheck() >> steps.wait_for_stg() >> dbt.ods >> dbt.ods_quality >> dbt.dds
    dbt.dds >> dbt.gate >> dbt.dm >> [dbt.dm_quality, steps.validate()] >> publish
    [dbt.gate, publish] >> Alert()
