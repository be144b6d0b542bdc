"""Operators for any DAG. They need ``clickgate[airflow]`` and a ``clickhouse_default`` connection."""

from clickgate.airflow.defaults import MARTS, STG
from clickgate.airflow.dq import DQRunner, DQStatus

__all__ = ["MARTS", "STG", "DQRunner", "DQStatus"]
