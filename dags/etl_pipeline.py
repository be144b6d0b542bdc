"""
### Builds the marts from STG, behind the gate

`dbt_build` builds, tests and publishes, and has dbt's log. The other tasks show how each model and
each error test did; clear one to run it again. If a task in **gate** or **dm_quality** is red,
nothing is published, and that task's log has the count, examples and the way out.

On an empty warehouse, all after `wait_for_stg` is skipped. `full_refresh` rebuilds ods, dds and dm from STG.
"""

from airflow.sdk import DAG, AssetOrTimeSchedule, CronTriggerTimetable, Param

from clickgate.airflow import MARTS, STG, steps
from clickgate.airflow.alerts import Alert
from clickgate.airflow.defaults import dag_defaults, pipeline_cron
from clickgate.airflow.graph import render_layers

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
    dbt = render_layers(dag)
    publish = steps.validate.override(task_id="publish", outlets=[MARTS])()

    steps.precheck() >> steps.wait_for_stg() >> dbt.build >> dbt.ods >> dbt.dds >> dbt.gate
    dbt.gate >> dbt.dm >> dbt.dm_quality >> publish
    # A project may have no error test on its marts, and the alert waits for every gate.
    dbt.dm >> publish
    [dbt.gate, dbt.dm_quality, publish] >> Alert()
