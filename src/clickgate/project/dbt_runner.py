"""Runs dbt inside this process, so that killing the command kills dbt too."""

import gc
import json
import os
import re
import sys
from collections.abc import Sequence
from contextlib import nullcontext, redirect_stdout
from dataclasses import dataclass
from typing import Any

from clickhouse_connect.driver.exceptions import OperationalError

from clickgate import project
from clickgate.common import settings
from clickgate.common.errors import ClickgateError
from clickgate.common.settings import Server
from clickgate.project.progress import DbtProgress
from clickgate.project.seeds import check_seed_files


@dataclass(frozen=True)
class NodeResult:
    name: str
    kind: str
    status: str
    message: str
    compiled_code: str
    materialized: str
    # As database.table, and as source.table.
    relation: str
    sources: list[str]
    meta: dict[str, Any]
    rows_gained: int
    invocation_id: str


def run_dbt(
    server: Server,
    arguments: Sequence[str],
    variables: dict[str, Any] | None = None,
    progress: DbtProgress | None = None,
) -> list[NodeResult]:
    """Raises if dbt could not run at all. Failures of single nodes are in the results."""
    if progress:
        arguments = [*arguments, "--log-level", "none"]
    if variables:
        arguments = [*arguments, "--vars", json.dumps(variables)]
    return [_node_result(result) for result in _invoke(server, arguments, progress)]


def run_macro(
    server: Server, name: str, variables: dict[str, Any] | None = None, **arguments: Any
) -> None:
    command = ["run-operation", name, "--quiet", "--args", json.dumps(arguments)]
    command += ["--vars", json.dumps(variables)] * bool(variables)
    for result in _invoke(server, command):
        if result.status != "success":
            raise ClickgateError(without_macro_stack(result.message or f"{name} failed."))


def own_target(purpose: str) -> list[str]:
    """For a command with vars of its own, which would make the next build parse the project again."""
    return ["--target-path", str(settings.home() / "dbt" / purpose)]


def without_macro_stack(message: str) -> str:
    return " ".join(
        line.strip() for line in message.splitlines() if not line.strip().startswith(">")
    )


def _invoke(
    server: Server, arguments: Sequence[str], progress: DbtProgress | None = None
) -> list[Any]:
    os.environ.update(project.dbt_environment(server))
    check_seed_files(project.root())
    # dbt writes this in its log and its results, and the command's own may name a person.
    sys.argv[1:] = arguments
    # Importing dbt and loading its manifest make many objects and no garbage.
    gc.set_threshold(200_000, 20, 20)
    with progress or nullcontext(), redirect_stdout(sys.stderr):
        from dbt.cli.main import dbtRunner

        outcome = dbtRunner(callbacks=[progress] if progress else []).invoke(list(arguments))
    if outcome.exception:
        # dbt keeps only the text of the driver's error.
        if re.search("executing HTTP request|HTTPS?ConnectionPool", str(outcome.exception)):
            raise OperationalError(without_macro_stack(str(outcome.exception)))
        raise ClickgateError(f"dbt could not run: {outcome.exception}")
    return getattr(outcome.result, "results", [])


def _node_result(result: Any) -> NodeResult:
    from dbt_common.invocation import get_invocation_id

    node = result.node
    return NodeResult(
        node.name,
        str(node.resource_type),
        str(result.status),
        result.message or "",
        getattr(node, "compiled_code", None) or "",
        getattr(node.config, "materialized", ""),
        (getattr(node, "relation_name", None) or "").replace("`", ""),
        [key.split(".", 2)[2] for key in node.depends_on_nodes if key.startswith("source.")],
        node.config.meta,
        int(result.adapter_response.get("rows_affected") or 0),
        get_invocation_id(),
    )
