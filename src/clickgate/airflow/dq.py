"""Check groups in any DAG: run one for a date, and read its status."""

import os
import subprocess
import sys
import uuid
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from datetime import date as Date
from typing import Any

from airflow.sdk import BaseOperator, Context, XComArg, conf
from airflow.sdk.exceptions import AirflowFailException

from clickgate.airflow import defaults
from clickgate.common.errors import GateRed, Refused
from clickgate.dq import groups
from clickgate.dq.groups import Status

DateLike = str | Date | XComArg | None


def _day(value: DateLike, context: Context) -> Date:
    """The run's date in the reporting zone, unless one is given."""
    if value is None:
        return groups.reporting_date(context.get("logical_date") or context["dag_run"].run_after)
    if isinstance(value, datetime):
        return groups.reporting_date(value)
    try:
        return groups.parse_date(str(value))
    except Refused as refusal:
        raise AirflowFailException(str(refusal)) from refusal


class DQRunner(BaseOperator):
    """Runs a group's checks for a date. A broken threshold never fails it; read that with DQStatus.

    :param runtime_params: column to value, or to a list of values; only such rows are checked.
    :param wait: if false, start the checks and return.
    :param force: if false, skip a date whose status is already 1.
    :param fail: fail if a check could not be computed, or not within ``dq_job_wait_time`` seconds.
    """

    template_fields: Sequence[str] = ("group", "date", "runtime_params")

    def __init__(
        self,
        *,
        group: str,
        date: DateLike = None,
        runtime_params: Mapping[str, Any] | None = None,
        wait: bool = True,
        force: bool = True,
        fail: bool = False,
        dq_job_wait_time: float = 3600,
        task_id: str | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(task_id=task_id or f"dq_runner_{group}", **kwargs)
        self.group = group
        self.date = date
        self.runtime_params = runtime_params
        self.wait = wait
        self.force = force
        self.fail = fail
        self.dq_job_wait_time = dq_job_wait_time

    def execute(self, context: Context) -> str | None:
        """Gives the run id under which the results are in dq.check_results."""
        from clickgate.airflow.manifest import local_folder

        day = _day(self.date, context)
        if not self.force:
            status = groups.statuses(defaults.client(), self.group, day, day)[day.isoformat()]
            if status == Status.PASSED:
                self.log.info("%s has already passed for %s.", self.group, day)
                return None

        run_id = str(uuid.uuid4())
        self._log_run(run_id)
        home = local_folder() / "dq"
        home.mkdir(parents=True, exist_ok=True)
        output = home / f"{run_id}.log"
        own = {"CLICKGATE_RUN_ID": run_id, "CLICKGATE_HOME": str(home)}
        with output.open("wb") as log_file:
            checks = subprocess.Popen(
                self._command(day),
                env=os.environ | defaults.server().as_environment() | own,
                stdin=subprocess.DEVNULL,
                stdout=log_file,
                stderr=log_file,
                start_new_session=not self.wait,
            )
        if not self.wait:
            self.log.info("The checks go on by themselves, and write to %s.", output)
            return run_id

        try:
            is_computed = checks.wait(self.dq_job_wait_time) in (0, GateRed.exit_code)
            problem = None if is_computed else "a check could not be computed"
        except subprocess.TimeoutExpired:
            problem = f"the checks took over {self.dq_job_wait_time} seconds"
        finally:
            checks.kill()
            self.log.info("%s", output.read_text(errors="replace"))
            output.unlink()
        if problem and self.fail:
            raise AirflowFailException(f"{self.group} on {day}: {problem}.")
        if problem:
            self.log.warning("%s on %s: %s.", self.group, day, problem)
        return run_id

    def _command(self, day: Date) -> list[str]:
        command = [sys.executable, "-m", "clickgate", "dq", "run", f"--date={day}"]
        for column, wanted in (self.runtime_params or {}).items():
            values = wanted if isinstance(wanted, list | tuple) else [wanted]
            if not values or None in values:
                raise AirflowFailException(f"runtime_params gives no value for {column}.")
            for value in values:
                text = str(value).lower() if isinstance(value, bool) else value
                command.append(f"--where={column}={text}")
        return [*command, "--", self.group]

    def _log_run(self, run_id: str) -> None:
        self.log.info("DQ run id: %s", run_id)
        if link := str(conf.get("clickgate", "dq_log_url", fallback="")):
            start = datetime.now(UTC)
            end = start + timedelta(seconds=self.dq_job_wait_time)
            times = {
                "time_from": f"{start:%Y-%m-%dT%H:%M:%SZ}",
                "time_to": f"{end:%Y-%m-%dT%H:%M:%SZ}",
            }
            # Not str.format: a log viewer's URL often has braces of its own.
            for name, value in {"run_id": run_id, **times}.items():
                link = link.replace(f"{{{name}}}", value)
            self.log.info("DQ logs: %s", link)


class DQStatus(BaseOperator):
    """Reads a group's status for a date, or for each from ``date_from`` to ``date_to``.

    :param xcom_push: push ``{date: status}``, to branch on.
    :param fail_if_negative: fail if any status is -1 (broken) or -2 (no result).
    """

    template_fields: Sequence[str] = ("group", "date", "date_from", "date_to")

    def __init__(
        self,
        *,
        group: str,
        date: DateLike = None,
        date_from: DateLike = None,
        date_to: DateLike = None,
        xcom_push: bool = False,
        fail_if_negative: bool = True,
        task_id: str | None = None,
        **kwargs: Any,
    ) -> None:
        if (date_from is None) != (date_to is None) or (date and date_from):
            raise ValueError("DQStatus takes either date, or both date_from and date_to.")
        super().__init__(task_id=task_id or f"dq_check_status_{group}", **kwargs)
        self.group = group
        self.date = date
        self.date_from = date_from
        self.date_to = date_to
        # BaseOperator has a method of the argument's name.
        self.pushes_statuses = xcom_push
        self.fail_if_negative = fail_if_negative

    def execute(self, context: Context) -> None:
        first = _day(self.date_from or self.date, context)
        last = _day(self.date_to or self.date, context)
        found = groups.statuses(defaults.client(), self.group, first, last)
        self.log.info("Status of %s: %s", self.group, found)
        # Before failing, so that a task which runs on failure can read it too.
        if self.pushes_statuses:
            context["ti"].xcom_push("return_value", found)
        negative = {day: status for day, status in found.items() if status < 0}
        if negative and self.fail_if_negative:
            raise AirflowFailException(f"{self.group} has not passed: {negative}")
