"""Imports dbt and Cosmos in the scheduler, so that the tasks it forks need not each do so."""

import importlib
import sys

if "scheduler" in sys.argv:
    for module in ("dbt.cli.main", "dbt.adapters.clickhouse", "clickgate.airflow.graph"):
        importlib.import_module(module)
