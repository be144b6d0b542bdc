"""One message for a failed run and one for the recovery, through Apprise."""

import logging
from datetime import UTC, datetime, timedelta
from typing import Any
from urllib.parse import quote

from airflow.sdk import BaseOperator, Context, Variable, conf
from airflow.sdk.exceptions import AirflowNotFoundException, AirflowTaskTimeout
from airflow.sdk.execution_time.xcom import XCom

ALERTS_CONNECTION_ID = "clickgate_alerts"
_FAILURE, _MENDED = "failure", "mended"

log = logging.getLogger(__name__)


def note_failure(context: Context) -> None:
    """Leave the cause where the run's alert task finds it: its first line, which has no rows."""
    note_cause(context, str(context.get("exception") or "").strip().partition("\n")[0])


def note_cause(context: Context, cause: str) -> None:
    context["ti"].xcom_push(_FAILURE, cause[:500])


def note_mended(context: Context, task_id: str) -> None:
    """That task stays red, but another has since done its work."""
    XCom.set(_MENDED, True, dag_id=context["dag"].dag_id, task_id=task_id, run_id=context["run_id"])


def notify(title: str, body: str) -> None:
    """Never raises: a notifier that is down must not change the state of a run."""
    from airflow.providers.apprise.hooks.apprise import AppriseHook

    log.info("%s\n%s", title, body)
    try:
        AppriseHook(ALERTS_CONNECTION_ID).notify(body=body, title=title)
    except AirflowNotFoundException:
        log.info("No alert was sent: there is no connection %s.", ALERTS_CONNECTION_ID)
    except (Exception, AirflowTaskTimeout) as error:
        # Not its text, which may quote the webhook's URL.
        log.warning("The alert could not be sent (%s).", type(error).__name__)


class Alert(BaseOperator):
    """Goes last in a DAG. As a teardown it runs whatever happened, and has no say in the run's state."""

    def __init__(self, **kwargs: Any) -> None:
        own: dict[str, Any] = {"task_id": "alert", "retries": 0, "pool": "default_pool"}
        super().__init__(**own | {"execution_timeout": timedelta(minutes=5)} | kwargs)
        self.as_teardown()

    def execute(self, context: Context) -> None:
        ti, run_id = context["ti"], context["run_id"]
        states = ti.get_task_states(dag_id=self.dag_id, run_ids=[run_id])[run_id]
        red = sorted(task for task, state in states.items() if state == "failed")
        failed = [task for task in red if not self._noted(context, task, _MENDED)]
        key = f"clickgate_alerts_{self.dag_id}"
        memory = Variable.get(key, default={"last_success": {}}, deserialize_json=True)

        if failed:
            reports = [self._report(context, task, memory["last_success"]) for task in failed]
            notify(f"{self.dag_id} failed", "\n\n".join([f"Run {run_id}", *reports]))
        elif memory.get("failed"):
            again = ", ".join(memory["failed"])
            notify(f"{self.dag_id} recovered", f"Run {run_id} is green. It had failed at {again}.")

        this_run = f"in run {run_id}, which ended {datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC"
        succeeded = {task: this_run for task, state in states.items() if state == "success"}
        memory = {"failed": failed, "last_success": memory["last_success"] | succeeded}
        Variable.set(key, memory, serialize_json=True)

    def _id_and_index(self, task: str) -> tuple[str, str]:
        """A mapped task's state comes under both."""
        task_id, _, index = task.rpartition("_")
        # By the index too, since a model's task may have left the DAG since it failed.
        return (task_id, index) if index.isdigit() and not self.dag.has_task(task) else (task, "")

    def _noted(self, context: Context, task: str, key: str) -> Any:
        task_id, index = self._id_and_index(task)
        return context["ti"].xcom_pull(task_id, key=key, map_indexes=int(index or -1))

    def _report(self, context: Context, task: str, last_success: dict[str, str]) -> str:
        task_id, index = self._id_and_index(task)
        cause = self._noted(context, task, _FAILURE)
        base_url = str(conf.get("api", "base_url", fallback="") or "http://localhost:8080")
        run_url = f"{base_url.rstrip('/')}/dags/{self.dag_id}/runs/{quote(context['run_id'])}"
        return (
            f"Task {task}: {cause or 'it ended without a message'}\n"
            f"Log: {run_url}/tasks/{task_id}{f'/mapped/{index}' if index else ''}\n"
            f"This task last succeeded: {last_success.get(task, 'never')}"
        )
