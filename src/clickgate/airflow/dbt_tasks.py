"""One task runs `dbt build`, with Cosmos's own operator. Each node's task then reports on it.

docs/airflow.md says why this is not Cosmos's LOCAL or WATCHER mode.
"""

import json
from pathlib import Path
from typing import Any

from airflow.sdk import Context
from airflow.sdk.exceptions import AirflowException, AirflowFailException, AirflowSkipException
from cosmos import InvocationMode, ProfileConfig
from cosmos.operators.local import DbtBuildLocalOperator

from clickgate import project
from clickgate.airflow import defaults
from clickgate.airflow.manifest import local_folder
from clickgate.common import settings
from clickgate.dq.results import explain, latest_results

BUILD = "dbt_build"


def build_arguments() -> dict[str, Any]:
    root = project.root()
    return {
        "project_dir": str(root / "dbt_project"),
        "profile_config": ProfileConfig(
            "clickgate", settings.target(), profiles_yml_filepath=root / "profiles/profiles.yml"
        ),
        "dbt_cmd_flags": ["--exclude-resource-type", "unit_test"],
        "full_refresh": "{{ params.get('full_refresh', false) }}",
        "interceptors": [_connect],
        "callback": _tell_outcomes,
        "invocation_mode": InvocationMode.DBT_RUNNER,
        "cache_dir": local_folder(),
        "install_deps": False,
        # Cosmos would announce a model before it is published.
        "emit_datasets": False,
        "should_store_compiled_sql": False,
    }


def _connect(context: Context, operator: Any) -> None:
    # A node that runs by itself takes the build lock by itself.
    own = "" if operator.task_id == BUILD else f"/{operator.task_id}"
    operator.env = {
        **project.project_environment(),
        **defaults.server().as_environment(),
        "CLICKGATE_RUN_ID": defaults.run_id(context) + own,
        "DBT_TARGET_PATH": "target",
        "DBT_LOG_PATH": "logs",
    }


def _tell_outcomes(project_dir: str, context: Context) -> None:
    """If dbt could not run at all, there are none, and Airflow tries again."""
    file = Path(project_dir, "target/run_results.json")
    run = json.loads(file.read_bytes()) if file.exists() else {"results": []}
    outcomes = {
        result["unique_id"]: [result["status"], " ".join((result["message"] or "").split())[:2000]]
        for result in run["results"]
    }
    if context["task"].task_id == BUILD and outcomes:
        context["ti"].xcom_push("outcomes", [run["metadata"]["invocation_id"], outcomes])
        bad = [key.split(".")[2] for key, (end, _) in outcomes.items() if end in ("error", "fail")]
        if bad:
            raise AirflowFailException(f"Failed: {', '.join(bad)}.")


class Node(DbtBuildLocalOperator):
    """A model, seed, snapshot or error test. It runs dbt only when it is retried or cleared."""

    def __init__(self, *, unique_id: str, **kwargs: Any) -> None:
        self.unique_id, self.node_name = unique_id, unique_id.split(".")[2]
        own = {"select": self.node_name, "indirect_selection": "empty"}
        super().__init__(**build_arguments() | own | kwargs)

    def execute(self, context: Context, **kwargs: Any) -> None:
        build_id, outcomes = context["ti"].xcom_pull(BUILD, key="outcomes", default=(None, {}))
        status, message = outcomes.get(self.unique_id, (None, ""))
        # A build answers for a node once.
        is_again = context["task_state_store"].get("build_id") == build_id
        is_red = any(end == "fail" for end, _ in outcomes.values())
        if not status or (status == "skipped" and is_red and not is_again):
            raise AirflowSkipException(f"{BUILD} did not get to {self.node_name}.")
        context["task_state_store"].set("build_id", build_id)
        if is_again or status == "skipped":
            super().execute(context, **kwargs)
        elif status == "fail":
            client = defaults.client()
            for check in latest_results(client):
                if check.name == self.node_name:
                    self.log.error("%s", explain(client, check))
                    message = check.summary
            raise AirflowFailException(message)
        elif status == "error":
            raise AirflowException(f"{self.node_name}: {message}")
        else:
            self.log.info(
                "%s: %s. The log of %s has dbt's.", self.node_name, message or status, BUILD
            )
