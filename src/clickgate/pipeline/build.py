"""`dbt build`, and what its outcome means for the user."""

import os
from collections.abc import Sequence
from functools import partial
from typing import Any

from clickhouse_connect.driver import Client

from clickgate import project
from clickgate.common import settings
from clickgate.common.errors import ClickgateError, GateRed, Refused
from clickgate.common.settings import Server, database, environment
from clickgate.common.terminal import results, say
from clickgate.dq.results import explain, latest_results, warning
from clickgate.kafka.consumers import FOLLOWS_TOPICS, follow_recreated_topics
from clickgate.mapping.store import warn_if_outdated
from clickgate.pipeline import releases, selection, summary
from clickgate.project.dbt_runner import NodeResult, own_target, run_dbt, without_macro_stack
from clickgate.project.progress import DbtProgress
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
    verbose: bool = False,
    select: Sequence[str] = (),
) -> None:
    say(f"Project: {project.root()}" + " (the sample shop's)" * project.is_shipped())
    if not publish:
        os.environ["CLICKGATE_PUBLISH"] = "false"
    project.remember(client)
    follow_recreated_topics(client)
    os.environ.update(FOLLOWS_TOPICS)
    lists.store(client)
    if full_refresh and client.command(f"select count() from {database('stg')}.expired_days"):
        raise Refused(
            "A full refresh would lose history: raw lines have expired from STG (stg_retention_days). "
            "This rebuilds all that can be: "
            "clickgate dbt run --full-refresh --select +event --exclude tag:reads_stg && clickgate build"
        )
    warn_if_outdated(client)
    last_release = releases.newest_id(client)
    will_publish = os.environ.get("CLICKGATE_PUBLISH", "").lower() in _YES
    run = partial(
        _run_build, server, client, variables, verbose, *["--full-refresh"] * full_refresh
    )
    if select:
        outcome = run("--select", *select)
    else:
        outcome = selection.run_needed(client, variables, run, full_refresh or not will_publish)
    is_published, standing = outcome.is_published, outcome.standing_warnings

    told = [outcome.new_lines, *outcome.printed]
    if (release := releases.newest_id(client)) > last_release > 0:
        told += summary.changed_days(client, release)
    for line in told:
        say(line)
    _report(client, outcome.nodes, _UNRELATED if is_published else _KEPT, standing, verbose)
    if is_published:
        say("Green: the marts are up to date.", "green")
    elif releases.is_held(client):
        say(
            "Green, and not published: a rollback is in force. Once its cause is mended, see "
            "`clickgate diff`, then `clickgate publish`.",
            "yellow",
        )
    elif not will_publish:
        say("Green, and not published. See `clickgate diff`, then `clickgate publish`.", "green")
    elif select:
        say("Green, and not published. `clickgate build` brings the rest up to date.", "yellow")
    else:
        raise ClickgateError("Nothing is published, for the reason above. Build again.")


def _run_build(
    server: Server, client: Client, variables: dict[str, Any] | None, verbose: bool, *options: str
) -> summary.Outcome:
    before, progress = releases.confirmations(client), None if verbose else DbtProgress()
    nodes = run_dbt(server, [*_BUILD, *options], variables, progress)
    if not nodes:
        raise Refused("--select matches no model, seed or test.")
    is_published = releases.confirmations(client) > before
    printed = progress.printed if progress else []
    return summary.Outcome(nodes, summary.new_lines(nodes), printed, is_published)


def build_dev(
    server: Server,
    client: Client,
    target: str,
    full_refresh: bool,
    variables: dict[str, Any],
    verbose: bool = False,
    select: Sequence[str] = (),
) -> None:
    lists.store(client)
    options = ["--target", target, *own_target("dev"), *["--full-refresh"] * full_refresh]
    options += ["--select", *select] if select else []
    nodes = _run_build(server, client, variables, verbose, *options).nodes
    if warned := sorted(node.name for node in nodes if node.status == "warn"):
        say(f"Warning: {', '.join(warned)}. The rows are in {database('dq')}_{target}.", "yellow")
    _raise_failures(nodes, "")
    say(f"Green: the marts are in {database('dm')}_{target}.", "green")


def prepare(
    server: Server, client: Client, selection: list[str], variables: dict[str, Any] | None = None
) -> list[NodeResult]:
    """Build those models and seeds with no tests, and publish nothing."""
    options = ["--indirect-selection", "empty", "--select", *selection]
    nodes = build_draft(server, client, variables, *options)
    _report(client, nodes, _KEPT)
    return nodes


def build_draft(
    server: Server, client: Client, variables: dict[str, Any] | None, *options: str
) -> list[NodeResult]:
    """In silence."""
    lists.store(client)
    # The next `build` will look at the topics.
    with environment(CLICKGATE_PUBLISH="false", **FOLLOWS_TOPICS):
        return run_dbt(server, [*_BUILD, "--log-level", "none", *options], variables)


def correct_marts(server: Server, client: Client, variables: dict[str, Any] | None) -> None:
    """From their own events, which an erasure has changed under a red gate."""
    options = ["--select", "events+", "--exclude", "events", "tag:reads_dds"]
    with environment(CLICKGATE_PUBLISH="erasure", **FOLLOWS_TOPICS):
        run_dbt(server, ["run", "--log-level", "none", *options], variables)


def _report(
    client: Client,
    nodes: list[NodeResult],
    of_marts: str,
    standing: Sequence[str] = (),
    verbose: bool = False,
) -> None:
    statuses = dict.fromkeys(standing, "warn") | {node.name: node.status for node in nodes}
    for check in latest_results(client):
        if statuses.get(check.name) == "fail":
            results.print(explain(client, check), soft_wrap=True)
        elif statuses.get(check.name) == "warn":
            say(warning(client, check, is_brief=not verbose), "yellow")
    _raise_failures(nodes, of_marts)


def _raise_failures(nodes: list[NodeResult], of_marts: str) -> None:
    errors = [node for node in nodes if node.status == "error"]
    red = {node.name for node in nodes if node.status == "fail"}
    if errors:
        is_input = all(
            node.kind == "seed" and "Database Error" not in node.message for node in errors
        )
        causes = "\n".join(f"{node.name}: {without_macro_stack(node.message)}" for node in errors)
        if not is_input:
            causes += f"\ndbt's log: {settings.home() / 'dbt/logs/dbt.log'}"
        raise (Refused if is_input else ClickgateError)(f"The build failed.{of_marts}\n{causes}")
    if SEED_GATE in red:
        raise Refused(f"A seed has a mistake.{of_marts}")
    if red:
        raise GateRed(f"Red: {', '.join(sorted(red))}.{of_marts}")
