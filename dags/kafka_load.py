"""
### Sends events through Kafka, and runs `etl_pipeline`

- `limit`: lines per stream; 0 means all. `full_load` means all too.
- `reset_topics`: **deletes the four topics** with their messages, and creates them again.
- `source`: a folder of event files that every worker can read. Empty means the sample world.
"""

from airflow.sdk import DAG, Param

from clickgate.airflow import kafka_steps as kafka
from clickgate.airflow.alerts import Alert
from clickgate.airflow.defaults import dag_defaults
from clickgate.airflow.steps import run_pipeline
from clickgate.common.settings import STREAMS

params = {
    "limit": Param(50, type="integer", minimum=0),
    "full_load": Param(False, type="boolean"),
    "reset_topics": Param(False, type="boolean"),
    "source": Param(None, type=["null", "string"]),
}

with DAG("kafka_load", doc_md=__doc__, params=params, **dag_defaults()):
    deliveries = kafka.produce.expand(stream=list(STREAMS))

    kafka.check_broker() >> kafka.prepare_topics() >> deliveries
    kafka.verify_landed(deliveries) >> run_pipeline() >> Alert()  # type: ignore[arg-type]
