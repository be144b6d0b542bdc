"""A task for each dbt node, which reports what the build did with it.

docs/airflow.md says why this is not Cosmos's LOCAL or WATCHER mode.
"""

from typing import Any

from airflow.sdk import BaseOperator, Context
from airflow.sdk.exceptions import AirflowFailException, AirflowSkipException
from cosmos.exceptions import CosmosDbtRunError

from clickgate.airflow import defaults
from clickgate.airflow.dbt_build import (
    BUILD,
    FAILURE_HANDLING,
    Outcome,
    build_operator,
    node_name,
    outcomes,
)
from clickgate.dq.results import explain, latest_results

_REPORTED = "reported_invocation"
_REBUILD = 'a run of {} with the param {{"full_refresh": true}}'


class Node(BaseOperator):
    """A model, seed, snapshot or error test. It runs dbt only when it is retried or cleared.

    Not a Cosmos operator, which is slow to make: every task's process makes all of the DAG's.
    """

    ui_color = "#8194E0"

    def __init__(self, *, unique_id: str, **kwargs: Any) -> None:
        super().__init__(**FAILURE_HANDLING | kwargs)
        self.unique_id, self.node_name = unique_id, node_name(unique_id)

    def execute(self, context: Context) -> None:
        known, memory = outcomes(context), context["task_state_store"]
        if not (outcome := known.get(self.unique_id)):
            raise AirflowSkipException(f"{BUILD} did not get to {self.node_name}.")
        # An outcome is reported once. Whoever asks again wants a new one.
        if context["ti"].try_number > 1 and memory.get(_REPORTED) == outcome.invocation_id:
            outcome = self._build(context, known)
        memory.set(_REPORTED, outcome.invocation_id)
        self._report(outcome)

    def _build(self, context: Context, known: dict[str, Outcome]) -> Outcome:
        """One that had not passed takes along all that the run has left, in a single dbt process."""
        before = known[self.unique_id]
        left = [
            key
            for key, one in known.items()
            if before.is_unfinished and one.is_unfinished and not key.startswith("operation.")
        ]
        operator = build_operator(
            self.task_id,
            select=" ".join(sorted({self.node_name, *map(node_name, left)})),
            indirect_selection="empty",
            full_refresh=context["params"].get("full_refresh", False),
        )
        try:
            operator.build_and_run_cmd(context, operator.add_cmd_flags())
        except CosmosDbtRunError:
            # Each node's failure is for its own task to report, unless dbt did not get that far.
            if outcomes(context)[self.unique_id] == before:
                raise
        return outcomes(context)[self.unique_id]

    def _report(self, outcome: Outcome) -> None:
        if outcome.status == "skipped":
            raise AirflowSkipException(f"dbt skipped {self.node_name}, after a failure before it.")
        if outcome.status == "error":
            raise CosmosDbtRunError(f"{self.node_name}: {outcome.message}")
        if outcome.status == "fail":
            client = defaults.client()
            for check in latest_results(client):
                if check.name == self.node_name:
                    self.log.error("%s", explain(client, check, _REBUILD.format(self.dag_id)))
                    raise AirflowFailException(check.summary)
            raise AirflowFailException(f"{self.node_name}: {outcome.message}")
        self.log.info("%s: %s.", self.node_name, outcome.message or outcome.status)
