"""`dbt build`, and what its outcome means for the user."""

from typing import Any

from clickhouse_connect.driver import Client

from clickgate import project
from clickgate.common.errors import ClickgateError, GateRed, Refused
from clickgate.common.settings import Server, database
from clickgate.common.terminal import results, say
from clickgate.dq.results import explain, latest_results, warning
from clickgate.kafka.consumers import follow_recreated_topics
from clickgate.mapping.store import warn_if_outdated
from clickgate.project.dbt_runner import NodeResult, run_dbt, without_macro_stack
from clickgate.tables import lists

SEED_GATE = "unknown_source_categories"


def build(
    server: Server,
    client: Client,
    full_refresh: bool = False,
    variables: dict[str, Any] | None = None,
) -> None:
    say(f"Project: {project.root()}" + " (the sample shop's)" * project.is_shipped())
    project.remember(client)
    follow_recreated_topics(client)
    lists.store(client)
    # Unit tests check the SQL, not the data. The project's materializations use no cache.
    arguments = ["build", "--exclude-resource-type", "unit_test", "--no-populate-cache"]
    if full_refresh and client.command(f"select count() from {database('stg')}.expired_days"):
        raise Refused(
            "A full refresh would lose history: raw lines have expired from STG (stg_retention_days). "
            "This rebuilds all that can be: "
            "clickgate dbt run --full-refresh --select +event --exclude tag:reads_stg && clickgate build"
        )
    warn_if_outdated(client)
    _report(client, run_dbt(server, arguments + ["--full-refresh"] * full_refresh, variables))
    say("Green: the marts are up to date.", "green")


def run_models(server: Server, client: Client, options: list[str]) -> None:
    _report(client, run_dbt(server, ["run", *options]))


def _report(client: Client, nodes: list[NodeResult]) -> None:
    errors = [node for node in nodes if node.status == "error"]
    red = {node.name for node in nodes if node.status == "fail"}
    warned = {node.name for node in nodes if node.status == "warn"}
    for check in latest_results(client):
        if check.name in red:
            results.print(explain(client, check), soft_wrap=True)
        elif check.name in warned:
            say(warning(client, check), "yellow")
    if errors:
        is_input = all(
            node.kind == "seed" and "Database Error" not in node.message for node in errors
        )
        causes = "\n".join(f"{node.name}: {without_macro_stack(node.message)}" for node in errors)
        raise (Refused if is_input else ClickgateError)(f"The build failed.\n{causes}")
    if SEED_GATE in red:
        raise Refused("A seed has a mistake. The marts keep the last data that passed.")
    if red:
        raise GateRed(f"Red: {', '.join(sorted(red))}. The marts keep the last data that passed.")
