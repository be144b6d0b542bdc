"""What a build tells the user: what came in, what it published, and which past days changed."""

from dataclasses import dataclass, field

from clickhouse_connect.driver import Client

from clickgate.common.settings import ALL_STREAMS, database
from clickgate.project.dbt_runner import NodeResult

DAYS_SHOWN = 5


@dataclass(frozen=True)
class Outcome:
    nodes: list[NodeResult]
    new_lines: str
    # What macros printed, unless dbt's log has shown it.
    printed: list[str]
    is_published: bool
    # Of checks that were left out, since nothing that they read has changed.
    standing_warnings: list[str] = field(default_factory=list)

    @property
    def has_failed(self) -> bool:
        return any(node.status in ("error", "fail") for node in self.nodes)


def new_lines(nodes: list[NodeResult]) -> str:
    gained = {node.name: node.rows_gained for node in nodes if node.rows_gained > 0}
    counts = [f"{s} {gained[f'{s}_line']:,}" for s in ALL_STREAMS if f"{s}_line" in gained]
    rejected = sum(rows for name, rows in gained.items() if name.endswith("_errors"))
    return f"New lines: {', '.join(counts) or 'none'}." + f" Rejected: {rejected:,}." * (
        rejected > 0
    )


def changed_days(client: Client, release_id: int) -> list[str]:
    """The days that were published before, and whose headline figures this release has moved."""
    days = client.query(
        f"""
        select toString(day), arraySort(groupArrayIf(
            concat(figure, ' from ', old, ' to ', new), not position(figure, ' in ')
        ))
        from {database("dq")}.restatements where release_id = {release_id}
        group by day order by day desc
        """
    ).result_rows
    lines = [f"Past days that changed: {len(days) or 'none'}."]
    lines += [
        f"  {day}: {', '.join(moves) or 'between channels or campaigns only'}"
        for day, moves in days[:DAYS_SHOWN]
    ]
    if len(days) > DAYS_SHOWN:
        lines.append(f"  All, back to {days[-1][0]}, are in {database('dq')}.restatements.")
    return lines
