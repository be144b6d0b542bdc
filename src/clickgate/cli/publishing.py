"""Commands that look at the draft and the books, and choose what dm shows."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Annotated

import typer
from rich.table import Table

from clickgate import engine, warehouse
from clickgate.common.errors import GateRed
from clickgate.common.terminal import printable, results, say
from clickgate.dq.groups import parse_date
from clickgate.pipeline import diff as draft
from clickgate.pipeline import reconcile as books
from clickgate.pipeline import releases as history

app = typer.Typer()


def _print_table(
    texts: Sequence[str], numbers: Sequence[str], rows: Iterable[Sequence[object]]
) -> None:
    table = Table(*texts, box=None, pad_edge=False)
    for name in numbers:
        table.add_column(name, justify="right")
    for row in rows:
        table.add_row(*map(printable, row))
    # Wide enough that no cell is cut, whatever the terminal.
    results.width = 1000
    results.print(table)


def _change(old: Decimal | int | None, new: Decimal | int | None) -> list[str]:
    def plain(number: Decimal | int | None, sign: str = "") -> str:
        return "none" if number is None else f"{Decimal(number).normalize():{sign},f}"

    return [plain(old), plain(new), plain((new or 0) - (old or 0), "+") if old != new else ""]


@app.command()
def diff() -> None:
    """Compare the draft with the published marts: rows, and headline figures per day and channel."""
    client = warehouse.connect()
    change = ("published", "draft", "change")
    counts = draft.row_counts(client)
    _print_table(["mart"], change, ([name, *_change(old, new)] for name, old, new in counts))
    results.print()
    figures = draft.changed_figures(client)
    if not figures:
        results.print(f"No headline figure {'is published yet' if figures is None else 'differs'}.")
        return
    _print_table(
        ["day", "channel", "figure"],
        change,
        (
            [day, channel or "(all)", name, *_change(*values)]
            for day, channel, name, *values in figures
        ),
    )


@app.command()
def reconcile(
    first: Annotated[
        str | None, typer.Option("--from", help="The first day, as 2025-03-01.")
    ] = None,
    last: Annotated[str | None, typer.Option("--to", help="The last day.")] = None,
) -> None:
    """Show where each amount in the files went, on its way to dm.revenue_daily and dm.ad_spend."""
    since, until = (parse_date(text) if text else None for text in (first, last))
    figures = books.reconcile(warehouse.connect(), since, until)
    rows = []
    for name, figure in figures.items():
        for origin, steps in figure.steps.items():
            for reason, currency, amount in steps:
                rows.append([name, origin or "(events)", reason, currency, f"{amount:,.2f}"])
        rows.append([name, "(all)", "counted", "", f"{figure.counted:,.2f}"])
        rows.append([name, f"dm.{books.MARTS[name]}", "published", "", f"{figure.published:,.2f}"])
    _print_table(["figure", "file", "reason", "currency"], ["amount"], rows)
    if differing := [name for name, figure in figures.items() if not figure.agrees]:
        raise GateRed(
            f"The published {' and '.join(differing)} are not what the last build counted, since that "
            "build is not published. `clickgate status` says why."
        )


@app.command()
def publish() -> None:
    """Publish the draft, if it has passed every gate. After a rollback, builds then publish again."""
    server = engine.server()
    history.publish(server, warehouse.connect(server))
    say("The marts are up to date.", "green")


@app.command()
def releases() -> None:
    """List the releases that `rollback` can go to, and mark the published one."""
    client = warehouse.connect()
    _print_table(
        ["release", "made at (UTC)", "state", "changed by"],
        ["figures restated"],
        (
            [
                release.id,
                f"{release.published_at:%Y-%m-%d %H:%M:%S}",
                "published" if release.is_current else "kept",
                release.cause,
                f"{release.restated_figures:,}",
            ]
            for release in history.recent(client)
        ),
    )
    if history.is_held(client):
        say(str(history.describe_current(client)), "yellow")


@app.command()
def rollback(
    to: Annotated[
        int | None,
        typer.Option(metavar="ID", help="Default: the release before the published one."),
    ] = None,
) -> None:
    """Show an earlier release in dm. Builds then publish nothing until `clickgate publish`."""
    server = engine.server()
    release_id = history.roll_back(server, warehouse.connect(server), to)
    say(f"Rolled back to release {release_id}. Builds publish nothing until `clickgate publish`.")
