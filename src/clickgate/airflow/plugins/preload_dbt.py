"""Imports in the scheduler and the DAG processor what each process that they fork would import anew."""

import importlib
import sys

_TO_PARSE = (
    "airflow.dag_processing.dagbag",
    "airflow.providers.standard.decorators.python",
    "airflow.providers.standard.decorators.sensor",
    "airflow.providers.standard.decorators.short_circuit",
    "clickgate.airflow.graph",
    "clickgate.airflow.ingest_steps",
    "clickgate.airflow.kafka_steps",
    "clickgate.airflow.monitor",
)
_TO_RUN = ("airflow.sdk.execution_time.task_runner", "dbt.cli.main", "dbt.adapters.clickhouse")

if "scheduler" in sys.argv or "dag-processor" in sys.argv:
    for module in _TO_PARSE + _TO_RUN * ("scheduler" in sys.argv):
        importlib.import_module(module)
