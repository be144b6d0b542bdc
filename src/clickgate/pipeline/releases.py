"""What has been published, and the way forth and back. The switch itself is dbt's: machinery/."""

from dataclasses import dataclass
from datetime import datetime

from clickhouse_connect.driver import Client

from clickgate import project
from clickgate.common.errors import GateRed, Refused
from clickgate.common.settings import Server, database
from clickgate.project.dbt_runner import run_macro


@dataclass(frozen=True)
class Release:
    id: int
    published_at: datetime
    # What set it apart from the release before: data, a definition, or an erasure.
    cause: str
    restated_figures: int
    is_current: bool
    is_kept: bool


def confirmations(client: Client) -> int:
    """How many runs have left dm up to date, whether or not that changed it."""
    return int(str(client.command(f"select count() from {database('dq')}.release")))


def _last_switch(client: Client) -> tuple[int, str]:
    rows = client.query(
        f"select release_id, action from {database('dq')}.publications order by number desc limit 1"
    ).result_rows
    return (rows[0][0], rows[0][1]) if rows else (0, "")


def newest_id(client: Client) -> int:
    return int(str(client.command(f"select max(release_id) from {database('dq')}.publications")))


def is_held(client: Client) -> bool:
    return _last_switch(client)[1] == "rollback"


def describe_current(client: Client) -> str | None:
    release_id, action = _last_switch(client)
    held = ", by a rollback. Builds publish nothing until `clickgate publish`."
    return f"Published: release {release_id}{held * (action == 'rollback')}" if action else None


def newest_copies(client: Client, releases: int) -> list[str]:
    """The tables in dm_releases of those that were published last."""
    rows = client.query(
        "select arrayJoin(JSONExtractKeysAndValues(contents, 'marts', 'String').2) from ("
        f"select contents from {database('dq')}.publications final "
        f"order by number desc limit 1 by release_id limit {releases})"
    ).result_rows
    return [name for (name,) in rows]


def shown_marts(client: Client) -> list[str]:
    query = f"select JSONExtractKeys(argMax(contents, number), 'marts') from {database('dq')}.publications"
    return list(client.query(query).result_rows[0][0])


def has_waiting_draft(client: Client) -> bool:
    return bool(
        client.command(
            f"select max(written_at) > (select max(released_at) from {database('dq')}.release) "
            f"from {database('meta')}.node_results "
            f"where database = '{database('dm_draft')}' and status = 'success'"
        )
    )


def recent(client: Client) -> list[Release]:
    """Newest first."""
    dq, current = database("dq"), _last_switch(client)[0]
    rows = client.query(
        f"""
        with (select groupArray(name) from system.tables where database = {{kept:String}}) as kept
        select
            release_id, published_at, JSONExtractString(contents, 'cause'), ifNull(restated, 0),
            release_id = {current} as is_current, hasAll(kept, copies) as is_kept
        from (
            select *, JSONExtractKeysAndValues(contents, 'marts', 'String').2 as copies
            from {dq}.publications final where action != 'rollback'
        ) as made
        left join (
            select publication as number, count() as restated from {dq}.restatements group by number
        ) as counted using (number)
        where is_kept or is_current
        order by release_id desc
        """,
        {"kept": database("dm_releases")},
    ).result_rows
    return [Release(*row) for row in rows]


def publish(server: Server, client: Client) -> None:
    before = confirmations(client)
    run_macro(server, "switch_marts", publish=True)
    if confirmations(client) == before:
        raise GateRed("The draft has not passed every gate. Run `clickgate build`.")


def roll_back(server: Server, client: Client, release_id: int | None) -> int:
    """By default to the release before the published one."""
    project.require_format()
    kept = [release.id for release in recent(client) if release.is_kept]
    if release_id is None:
        current = _last_switch(client)[0]
        release_id = next((id_ for id_ in kept if id_ < current), None)
    if release_id is None or release_id not in kept:
        wanted = (
            f"Release {release_id} is not" if release_id is not None else "No earlier release is"
        )
        choice = f" A rollback can go to {' or '.join(map(str, kept))}." * (len(kept) > 1)
        raise Refused(f"{wanted} kept.{choice}")
    run_macro(server, "switch_marts", roll_back_to=release_id)
    return release_id
