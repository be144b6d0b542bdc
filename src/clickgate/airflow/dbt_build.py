"""Runs `dbt build` with Cosmos's own operator, and leaves each node's outcome for its task."""

import gc
import json
import re
from pathlib import Path
from typing import Any, NamedTuple

from airflow.sdk import Context, RetryDecision, RetryPolicy
from airflow.sdk.exceptions import AirflowFailException
from airflow.sdk.execution_time.xcom import XCom
from cosmos import InvocationMode, ProfileConfig
from cosmos.exceptions import CosmosDbtRunError
from cosmos.operators.local import DbtBuildLocalOperator

from clickgate import project
from clickgate.airflow import alerts, defaults
from clickgate.airflow.manifest import local_folder
from clickgate.common import settings
from clickgate.kafka.consumers import FOLLOWS_TOPICS
from clickgate.project.dbt_runner import without_macro_stack

BUILD = "dbt_build"
_OUTCOMES = "node_outcomes"
# dbt keeps only an error's text: the driver's, ClickHouse's code, or the build lock's.
_MAY_PASS = re.compile(
    r"executing HTTP request|HTTPS?ConnectionPool|Connection (broken|reset|refused|aborted)"
    r"|received HTTP status (429|50[234])|Failed to read response data|IncompleteRead"
    r"|\b(MEMORY_LIMIT_EXCEEDED|TIMEOUT_EXCEEDED|SOCKET_TIMEOUT|NETWORK_ERROR|QUERY_WAS_CANCELLED"
    r"|TOO_MANY_(SIMULTANEOUS_QUERIES|PARTS)|TOO_FEW_LIVE_REPLICAS|UNKNOWN_STATUS_OF_INSERT"
    r"|ALL_CONNECTION_TRIES_FAILED|KEEPER_EXCEPTION|NO_ZOOKEEPER|TABLE_IS_READ_ONLY"
    r"|DEADLOCK_AVOIDED|S3_ERROR|ABORTED|UNFINISHED)\b"
    r"|has taken the build lock|Another build holds the lock"
)


class Outcome(NamedTuple):
    status: str
    message: str
    invocation_id: str

    @property
    def has_failed(self) -> bool:
        return self.status in ("error", "fail")

    @property
    def is_unfinished(self) -> bool:
        return self.has_failed or self.status == "skipped"


class RetryIfItMayPass(RetryPolicy):
    """A lost connection or a busy server may pass. A mistake in SQL or Jinja will not."""

    def evaluate(
        self,
        exception: BaseException,
        try_number: int,
        max_tries: int,
        context: Context | None = None,
    ) -> RetryDecision:
        if isinstance(exception, CosmosDbtRunError) and not _MAY_PASS.search(str(exception)):
            return RetryDecision.fail("Another try would end the same way.")
        return RetryDecision.default()


def _note_failure(context: Context) -> None:
    """dbt's first line says only what kind of error it is."""
    alerts.note_cause(context, without_macro_stack(str(context.get("exception") or "")))


FAILURE_HANDLING: dict[str, Any] = {
    "retry_policy": RetryIfItMayPass(),
    "on_failure_callback": _note_failure,
}


def node_name(unique_id: str) -> str:
    """Without the hash that a generic test's id ends in."""
    return unique_id.split(".")[2]


def build_operator(task_id: str = BUILD, **overrides: Any) -> DbtBuildLocalOperator:
    root = project.root()
    arguments: dict[str, Any] = {
        "project_dir": str(root / "dbt_project"),
        "profile_config": ProfileConfig(
            "clickgate", settings.target(), profiles_yml_filepath=root / "profiles/profiles.yml"
        ),
        "dbt_cmd_flags": ["--exclude-resource-type", "unit_test"],
        "full_refresh": "{{ params.get('full_refresh', false) }}",
        "interceptors": [_prepare],
        "callback": _save_outcomes,
        "invocation_mode": InvocationMode.DBT_RUNNER,
        "cache_dir": local_folder(),
        "install_deps": False,
        # Cosmos would announce a model before it is published.
        "emit_datasets": False,
        "should_store_compiled_sql": False,
    }
    return DbtBuildLocalOperator(task_id=task_id, **arguments | FAILURE_HANDLING | overrides)


def _prepare(context: Context, operator: Any) -> None:
    # A node that runs by itself takes the build lock by itself.
    own = "" if operator.task_id == BUILD else f"/{operator.task_id}"
    operator.env = {
        **project.project_environment(),
        **FOLLOWS_TOPICS,
        **defaults.server().as_environment(),
        "CLICKGATE_RUN_ID": defaults.run_id(context) + own,
        "DBT_TARGET_PATH": "target",
        "DBT_LOG_PATH": "logs",
        # It would be in a folder that Cosmos deletes.
        "DBT_LOG_LEVEL_FILE": "none",
    }
    # Loading dbt's manifest makes many objects and no garbage.
    gc.set_threshold(200_000, 20, 20)


def outcomes(context: Context) -> dict[str, Outcome]:
    """The newest of each node in this run. There are none if dbt could not run at all."""
    saved = context["ti"].xcom_pull(BUILD, key=_OUTCOMES) or {}
    return {key: Outcome(*outcome) for key, outcome in saved.items()}


def _save_outcomes(project_dir: str, context: Context) -> None:
    file = Path(project_dir, "target/run_results.json")
    if not file.exists():
        return
    run = json.loads(file.read_bytes())
    new = {
        result["unique_id"]: Outcome(
            result["status"],
            without_macro_stack(result["message"] or "")[:2000],
            run["metadata"]["invocation_id"],
        )
        for result in run["results"]
    }
    is_build = context["task"].task_id == BUILD
    merged = new if is_build else outcomes(context) | new
    # Under one task whichever ran dbt, so that a node's task has one place to look.
    XCom.set(
        _OUTCOMES,
        {key: list(outcome) for key, outcome in merged.items()},
        dag_id=context["dag"].dag_id,
        task_id=BUILD,
        run_id=context["run_id"],
    )
    failed = {key: outcome for key, outcome in merged.items() if outcome.has_failed}
    if not is_build and not failed:
        alerts.note_mended(context, BUILD)
    if is_build and failed and not any(_MAY_PASS.search(one.message) for one in failed.values()):
        raise AirflowFailException(f"Failed: {', '.join(map(node_name, failed))}.")
