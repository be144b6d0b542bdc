"""Shows how far dbt is, in place of its log."""

from types import TracebackType
from typing import Any, Self

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from clickgate.common.terminal import messages, printable, say

# Where there is no terminal to draw on, a line for so many nodes.
LINE_EVERY = 25


class DbtProgress:
    def __init__(self) -> None:
        columns = BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
        self._bar = Progress(
            *columns,
            TextColumn("{task.description}", markup=False),
            console=messages,
            transient=True,
            disable=not messages.is_terminal,
        )
        self._task = self._bar.add_task("starting dbt", total=None)
        # What macros print, such as which release is published.
        self.printed: list[str] = []

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        if messages.is_terminal:
            self._bar.stop()

    def __call__(self, event: Any) -> None:
        name, data = event.info.name, event.data
        if name == "PrintEvent":
            self.printed.append(event.info.msg)
        elif name in ("JinjaLogInfo", "JinjaLogWarning"):
            say(event.info.msg)
        elif name == "LogStartLine" and data.node_info.resource_type != "operation":
            node = printable(data.node_info.node_name)
            self._bar.update(
                self._task, total=data.total, completed=data.index - 1, description=node
            )
            if not messages.is_terminal and data.index % LINE_EVERY == 1:
                say(f"Building: {data.index} of {data.total}, {node}")
