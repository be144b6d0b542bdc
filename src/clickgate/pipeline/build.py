"""`dbt build`, and what its outcome means for the user."""

import os
from typing import Any

from clickhouse_connect.driver import Client

from clickgate import project
from clickgate.common.errors import ClickgateError, GateRed, Refused
from clickgate.common.settings import Server, database
from clickgate.common.terminal import results, say
from clickgate.dq.results import explain, latest_results, warning
from clickgate.kafka.consumers import follow_recreated_topics
from clickgate.mapping.store import warn_if_outdated
from clickgate.pipeline import releases
from clickgate.project.dbt_runner import NodeResult, own_target, run_dbt, without_macro_stack
from clickgate.tables import lists

SEED_GATE = "unknown_source_categories"
# Unit tests check the SQL, not the data.
_BUILD = ["build", "--exclude-resource-type", "unit_test"]
_YES = ("", "true", "yes", "1")
_KEPT = " The marts keep the last data that passed."
_UNRELATED = " The marts do not depend on that, and are up to date."


def build(
    server: Server,
    client: Client,
    full_refresh: bool = False,
    variables: dict[str, Any] | None = None,
    publish: bool = True,
) -> None:
    say(f"Project: {project.root()}" + " (the sample shop's)" * project.is_shipped())
    if not publish:
        project.require_drafts("--no-publish")
        os.environ["CLICKGATE_PUBLISH"] = "false"
    project.remember(client)
    follow_recreated_topics(client)
    lists.store(client)
    if full_refresh and client.command(f"select count() from {database('stg')}.expired_days"):
        raise Refused(
            "A full refresh would lose history: raw lines have expired from STG (stg_retention_days). "
            "This rebuilds all that can be: "
            "clickgate dbt run --full-refresh --select +event --exclude tag:reads_stg && clickgate build"
        )
    warn_if_outdated(client)
    before = releases.confirmations(client)
    nodes = run_dbt(server, _BUILD + ["--full-refresh"] * full_refresh, variables)
    is_published = project.has_drafts() and releases.confirmations(client) > before
    _report(client, nodes, _UNRELATED if is_published else _KEPT)
    if is_published or not project.has_drafts():
        say("Green: the marts are up to date.", "green")
    elif releases.is_held(client):
        say(
            "Green, and not published: a rollback is in force. Once its cause is mended, see "
            "`clickgate diff`, then `clickgate publish`.",
            "yellow",
        )
    elif os.environ.get("CLICKGATE_PUBLISH", "").lower() not in _YES:
        say("Green, and not published. See `clickgate diff`, then `clickgate publish`.", "green")
    else:
        raise ClickgateError("Nothing is published, for the reason above. Build again.")


def build_dev(
    server: Server, client: Client, target: str, full_refresh: bool, variables: dict[str, Any]
) -> None:
    project.require_drafts(f"--target {target}")
    lists.store(client)
    arguments = [*_BUILD, "--target", target, *own_target("dev")]
    _raise_failures(run_dbt(server, arguments + ["--full-refresh"] * full_refresh, variables), "")
    say(f"Green: the marts are in {database('dm')}_{target}.", "green")


def prepare(server: Server, client: Client, selection: list[str]) -> None:
    """Build those models and seeds with no tests, and publish nothing."""
    lists.store(client)
    options = ["--quiet", "--indirect-selection", "empty", "--select", *selection]
    before = os.environ.get("CLICKGATE_PUBLISH", "")
    os.environ["CLICKGATE_PUBLISH"] = "false"
    try:
        _report(client, run_dbt(server, ["build", *options]), _KEPT)
    finally:
        os.environ["CLICKGATE_PUBLISH"] = before


def run_models(server: Server, client: Client, options: list[str]) -> None:
    _report(client, run_dbt(server, ["run", *options]), _KEPT)


def _report(client: Client, nodes: list[NodeResult], of_marts: str) -> None:
    statuses = {node.name: node.status for node in nodes}
    for check in latest_results(client):
        if statuses.get(check.name) == "fail":
            results.print(explain(client, check), soft_wrap=True)
        elif statuses.get(check.name) == "warn":
            say(warning(client, check), "yellow")
    _raise_failures(nodes, of_marts)


def _raise_failures(nodes: list[NodeResult], of_marts: str) -> None:
    errors = [node for node in nodes if node.status == "error"]
    red = {node.name for node in nodes if node.status == "fail"}
    if errors:
        is_input = all(
            node.kind == "seed" and "Database Error" not in node.message for node in errors
        )
        causes = "\n".join(f"{node.name}: {without_macro_stack(node.message)}" for node in errors)
        raise (Refused if is_input else ClickgateError)(f"The build failed.{of_marts}\n{causes}")
    if SEED_GATE in red:
        raise Refused(f"A seed has a mistake.{of_marts}")
    if red:
        raise GateRed(f"Red: {', '.join(sorted(red))}.{of_marts}")
