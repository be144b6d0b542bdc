"""
### Adds the next day to the sample world, and runs `etl_pipeline`

Run `world_init` first. Each run of this DAG adds one more day.
"""

from airflow.sdk import DAG

from clickgate.airflow import steps
from clickgate.airflow.alerts import Alert
from clickgate.airflow.defaults import dag_defaults

with DAG("world_next_day", doc_md=__doc__, **dag_defaults()):
    next_day = steps.load_sample_days(first=steps.sample_days_loaded(), count=1)  # type: ignore[arg-type]
    next_day >> steps.run_pipeline() >> Alert()
