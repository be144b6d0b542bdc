"""The draft against the published marts."""

from collections.abc import Sequence
from typing import Any

from clickhouse_connect.driver import Client
from clickhouse_connect.driver.binding import quote_identifier

from clickgate.common.errors import Refused
from clickgate.common.settings import database
from clickgate.tables import count_rows, has_table


def row_counts(client: Client) -> list[tuple[str, int | None, int | None]]:
    """Each mart, with its published rows and its draft's. None where it is not."""
    marts = client.query(
        f"select distinct name from {database('meta')}.node_results "
        "where database = {draft:String} order by name",
        {"draft": database("dm_draft")},
    ).result_rows
    if not marts:
        raise Refused("There is no draft yet. Run `clickgate build --no-publish`.")

    def rows(layer: str, name: str) -> int | None:
        return count_rows(client, f"{database(layer)}.{quote_identifier(name)}")

    return [(name, rows("dm", name), rows("dm_draft", name)) for (name,) in marts]


def changed_figures(client: Client) -> Sequence[Sequence[Any]] | None:
    """Day, channel, figure, published value and draft value. None if either has no such mart."""
    published, draft = (f"{database(layer)}.headline_figures" for layer in ("dm", "dm_draft"))
    if not (has_table(client, published) and has_table(client, draft)):
        return None
    return client.query(
        f"""
        select date, channel, figure, sumIf(value, not is_draft) as old, sumIf(value, is_draft) as new
        from (
            select date, channel, figure, value, false as is_draft from {published}
            union all
            select date, channel, figure, value, true as is_draft from {draft}
        )
        group by date, channel, figure
        having old != new
        order by date, channel, figure
        """
    ).result_rows
