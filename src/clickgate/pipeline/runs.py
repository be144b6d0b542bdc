"""What dq.runs says, and whether a run that it calls running is still alive."""

import time
from dataclasses import dataclass
from datetime import datetime

from clickhouse_connect.driver import Client

from clickgate import project
from clickgate.common.heartbeat import DEAD_AFTER_S
from clickgate.common.settings import database, target

_ENDED = ("green", "red")


@dataclass(frozen=True)
class Run:
    command: str
    state: str
    started_at: datetime

    def __str__(self) -> str:
        return f"dbt {self.command}, {self.state}, at {self.started_at:%Y-%m-%d %H:%M:%S} UTC"

    @property
    def has_failed(self) -> bool:
        return self.state in ("failed", "dead")


def complete_runs() -> str:
    """The ids of the runs that left the marts up to date. A red one failed a test beside them."""
    dq = database("dq")
    return f"""(
        select run_id from {dq}.runs final
        where run_id in (select run_id from {dq}.release) and command != 'run-operation'
        group by run_id
        having argMax(state, started_at) in {_ENDED}
    )"""


def build_duration_s(client: Client) -> float | None:
    """Of the newest complete run that built something, from its first dbt command to its last."""
    rows = client.query(
        f"""
        select dateDiff('millisecond', min(started_at), max(updated_at)) / 1000
        from {database("dq")}.runs
        where run_id = (
            select argMax(run_id, started_at) from {database("dq")}.runs
            where command in ('build', 'run', 'retry') and run_id in {complete_runs()}
        )
        group by run_id
        """
    ).result_rows
    return rows[0][0] if rows else None


def latest_runs(client: Client) -> list[Run]:
    """Newest first, back to the last complete one."""
    runs = f"{database('dq')}.runs"
    rows = client.query(
        f"""
        with (
            select max(updated_at) from {runs} where run_id in {complete_runs()} and state in {_ENDED}
        ) as completed_at
        select invocation_id, command, state, started_at from {runs} final
        where state != 'waiting' and command not in ('mend', 'rollback') and updated_at >= completed_at
            and (run_id not in {complete_runs()} or state in {_ENDED})
        order by updated_at = completed_at, started_at desc
        """
    ).result_rows
    return [
        Run(command, _outcome(client, id_) if state in ("running", "abandoned") else state, at)
        for id_, command, state, at in rows
    ]


def _outcome(client: Client, invocation_id: str) -> str:
    runs, values = f"{database('dq')}.runs", {"id": invocation_id}
    processes = project.shared_rule("system_table", "processes", target())
    pulses = project.shared_rule("run_pulses", runs, processes)
    own = "where invocation_id = {id:String}"
    started, first_pulse = time.monotonic(), None
    while rows := client.query(f"select pulse, silent_s from ({pulses}) {own}", values).result_rows:
        pulse, silent_s = rows[0]
        first_pulse = first_pulse or pulse
        if pulse != first_pulse:
            return "running"
        # A while in any case: it may be between a long query and the next.
        if silent_s > DEAD_AFTER_S and time.monotonic() > started + 2:
            return "dead"
        time.sleep(0.1)
    state = str(client.command(f"select state from {runs} final {own}", values))
    return "dead" if state == "abandoned" else state
