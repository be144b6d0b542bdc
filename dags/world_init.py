"""
### Loads the sample world, and runs `etl_pipeline`

The same traffic as `clickgate demo`. It is safe to repeat, and refuses a warehouse with real data.
"""

from airflow.sdk import DAG

from clickgate.airflow import steps
from clickgate.airflow.alerts import Alert
from clickgate.airflow.defaults import dag_defaults
from clickgate.pipeline.demo import SAMPLE_DAYS

with DAG("world_init", doc_md=__doc__, **dag_defaults()):
    steps.load_sample_days(first=0, count=SAMPLE_DAYS) >> steps.run_pipeline() >> Alert()
