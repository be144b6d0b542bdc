"""Cosmos's operators, fitted to a project whose gate must hold and whose runs must be short.

A dbt process takes seconds to start, so one task builds a whole layer and each model's task reports
on its model. A model's task runs dbt itself when that build did not make the model, or when the
task is cleared.
"""

import uuid
from collections.abc import Sequence
from typing import Any

from airflow.sdk import Context
from airflow.sdk.exceptions import AirflowException, AirflowFailException
from cosmos import InvocationMode, ProfileConfig
from cosmos.operators.local import DbtBuildLocalOperator

from clickgate import project
from clickgate.airflow import defaults
from clickgate.airflow.manifest import local_folder
from clickgate.common import settings
from clickgate.dq.results import explain, latest_results, warning


def run_id(context: Context) -> str:
    """The id under which a DAG run holds the build lock and records its checks."""
    return f"{context['dag'].dag_id}/{context['run_id']}"


class DbtNodes(DbtBuildLocalOperator):
    """`dbt build` of exactly the named nodes."""

    def __init__(self, *, node_names: Sequence[str], **kwargs: Any) -> None:
        root = project.root()
        own: dict[str, Any] = {
            "project_dir": str(root / "dbt_project"),
            "profile_config": ProfileConfig(
                "clickgate", settings.target(), profiles_yml_filepath=root / "profiles/profiles.yml"
            ),
            "select": " ".join(node_names),
            "indirect_selection": "empty",
            "dbt_cmd_flags": ["--no-populate-cache"],
            "invocation_mode": InvocationMode.DBT_RUNNER,
            "cache_dir": local_folder(),
            "install_deps": False,
            # Cosmos would announce a model before its gate has run.
            "emit_datasets": False,
            "should_store_compiled_sql": False,
        }
        super().__init__(**own | kwargs)
        self.node_names = list(node_names)

    def get_env(self, context: Context) -> dict[str, Any]:
        return {
            **super().get_env(context),
            **defaults.server().as_environment(),
            "CLICKGATE_RUN_ID": run_id(context),
            "DBT_TARGET_PATH": "target",
            "DBT_LOG_PATH": "logs",
            "DBT_SEND_ANONYMOUS_USAGE_STATS": "false",
        }

    def handle_exception_dbt_runner(self, result: Any) -> None:
        """Only if dbt could not run at all. Each task judges its nodes' outcomes itself."""
        if result.exception:
            raise AirflowException(f"dbt could not run: {result.exception}")

    def run_nodes(self, context: Context) -> dict[str, tuple[str, str]]:
        """Status and message by node name."""
        flags = ["--full-refresh"] if context["params"].get("full_refresh") else []
        outcome: Any = self.build_and_run_cmd(context, cmd_flags=flags)
        results = {r.node.name: (str(r.status), r.message or "") for r in outcome.result.results}
        for name, (status, message) in results.items():
            if name not in self.node_names and status == "error":
                raise AirflowException(f"{name}: {' '.join(message.split())}")
        return {
            name: results.get(name, ("error", "dbt did not run it")) for name in self.node_names
        }


class BuildLayer(DbtNodes):
    """Green even if a model fails, so that the graph shows which models were built and which not."""

    def execute(self, context: Context, **kwargs: Any) -> Any:
        built = [
            name for name, (status, _) in self.run_nodes(context).items() if status == "success"
        ]
        return {"build_id": uuid.uuid4().hex, "built": built}


class Model(DbtNodes):
    def __init__(self, *, node_name: str, layer_task_id: str, **kwargs: Any) -> None:
        super().__init__(node_names=[node_name], **kwargs)
        self.node_name = node_name
        self.layer_task_id = layer_task_id

    def execute(self, context: Context, **kwargs: Any) -> None:
        layer = context["ti"].xcom_pull(self.layer_task_id) or {"built": []}
        memory = context["task_state_store"]
        # A layer's build answers for a model once. To be here again is to have been cleared.
        if self.node_name in layer["built"] and memory.get("build_id") != layer["build_id"]:
            memory.set("build_id", layer["build_id"])
            self.log.info(
                "%s was built by %s, whose log has dbt's.", self.node_name, self.layer_task_id
            )
            return
        status, message = self.run_nodes(context)[self.node_name]
        if status != "success":
            raise AirflowException(f"{self.node_name}: {' '.join(message.split())}")


class Checks(DbtNodes):
    """dbt tests. They are not retried: the same rows would give the same answer."""

    def __init__(self, *, node_names: Sequence[str], blocks: bool, **kwargs: Any) -> None:
        super().__init__(node_names=node_names, **kwargs | {"retries": 0})
        self.blocks = blocks

    def execute(self, context: Context, **kwargs: Any) -> None:
        results = self.run_nodes(context)
        problems = [
            f"{name} could not be computed: {' '.join(message.split())}"
            for name, (status, message) in results.items()
            if status == "error"
        ]
        client = defaults.client()
        for check in latest_results(client):
            status = results.get(check.name, ("", ""))[0]
            if status == "fail":
                self.log.error("%s", explain(client, check))
                problems.append(check.summary)
            elif status == "warn":
                self.log.warning("%s", warning(client, check))
        if problems and self.blocks:
            raise AirflowFailException(" ".join(problems))
        for problem in problems:
            self.log.warning("%s", problem)
