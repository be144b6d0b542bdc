"""What every Clickgate DAG has in common."""

import os
from datetime import UTC, datetime, timedelta
from typing import Any

from airflow.providers.clickhousedb.hooks.clickhouse import ClickHouseHook
from airflow.sdk import Asset, Context
from clickhouse_connect.driver import Client

from clickgate.airflow.alerts import note_failure
from clickgate.common.settings import CLICKHOUSE_POOL, Server
from clickgate.tables import session_settings

CONNECTION_ID = "clickhouse_default"

# A loader lists STG among its outlets to start etl_pipeline. etl_pipeline publishes MARTS.
STG = Asset("clickgate_stg")
MARTS = Asset("clickgate_marts")


def dag_defaults(**overrides: Any) -> dict[str, Any]:
    return {
        "start_date": datetime(2025, 1, 1, tzinfo=UTC),
        "schedule": None,
        "catchup": False,
        "max_active_runs": 1,
        "tags": ["clickgate"],
        "default_args": {
            "retries": 2,
            "retry_delay": timedelta(seconds=20),
            "retry_exponential_backoff": 2,
            "execution_timeout": timedelta(hours=2),
            "pool": CLICKHOUSE_POOL,
            "on_failure_callback": note_failure,
        },
    } | overrides


def pipeline_cron() -> str | None:
    """None if CLICKGATE_SCHEDULE is `none`, which leaves manual runs and those of loaders."""
    return _cron("CLICKGATE_SCHEDULE", "*/15 * * * *")


def ingest_cron() -> str | None:
    return _cron("CLICKGATE_INGEST_SCHEDULE", "5 * * * *" if pipeline_cron() else "none")


def _cron(variable: str, default: str) -> str | None:
    cron = os.environ.get(variable) or default
    return None if cron.lower() == "none" else cron


def run_id(context: Context) -> str:
    """The id under which a DAG run holds the build lock and records its checks."""
    return f"{context['dag'].dag_id}/{context['run_id']}"


def server() -> Server:
    connection = ClickHouseHook.get_connection(CONNECTION_ID)
    secure = bool(connection.extra_dejson.get("secure", False))
    return Server(
        host=connection.host or "localhost",
        port=connection.port or (8443 if secure else 8123),
        user=connection.login or "default",
        password=connection.password or "",
        secure=secure,
    )


def client() -> Client:
    options = {"autogenerate_session_id": False}
    return ClickHouseHook(
        clickhouse_conn_id=CONNECTION_ID, client_kwargs=options, session_settings=session_settings()
    ).get_client()
