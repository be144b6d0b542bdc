"""The last step of a restore. Cloud renames one table a statement, so the intent is stored first."""

from clickhouse_connect.driver import Client
from clickhouse_connect.driver.binding import format_query_value

from clickgate.common.settings import database, on_cluster
from clickgate.tables import has_table


def record_moves(client: Client, places: dict[str, str]) -> None:
    """From each restored table's name to its own. A view, since it appears with all its rows."""
    client.command(
        f"create view {database('restoring')}.moves{on_cluster()} "
        f"as select untuple(arrayJoin({format_query_value(list(places.items()))}))"
    )


def finish_moves(client: Client) -> bool:
    """Whether there were any."""
    staging = database("restoring")
    if not has_table(client, f"{staging}.moves"):
        return False
    moves = client.query(f"select * from {staging}.moves").result_rows
    # While this table is missing, dbt refuses to run and every command comes here.
    for staged, name in sorted(moves, key=lambda move: move[1].endswith("`format_version`")):
        client.command(f"rename table if exists {staged} to {name}{on_cluster()}")
    client.command(f"drop database if exists {staging}{on_cluster()}")
    return True
