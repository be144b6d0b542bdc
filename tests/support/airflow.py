"""A real Airflow, driven through its REST API, and a webhook that collects its alerts."""

import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx


class Webhook(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Collect)
        self.messages = []
        self.status = 200
        threading.Thread(target=self.serve_forever, daemon=True).start()

    @property
    def environment(self):
        config = {"path": f"json://127.0.0.1:{self.server_port}/"}
        connection = {"conn_type": "apprise", "extra": {"config": config}}
        return {"AIRFLOW_CONN_CLICKGATE_ALERTS": json.dumps(connection)}

    def take(self):
        taken, self.messages = self.messages, []
        return [f"{message['title']}\n{message['message']}" for message in taken]


class _Collect(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.messages.append(
            json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        )
        self.send_response(self.server.status)
        self.end_headers()


def wait_for(condition, timeout_s=600):
    deadline, pause_s = time.monotonic() + timeout_s, 0.1
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(pause_s)
        pause_s = min(pause_s * 1.5, 1)
    return result


class Airflow:
    def __init__(self, url, password):
        self.url, self.password = url, password
        self._http = httpx.Client(base_url=url, timeout=60, trust_env=False)
        login = self._http.post("/auth/token", json={"username": "admin", "password": password})
        self._http.headers["Authorization"] = f"Bearer {login.json()['access_token']}"

    def call(self, path, body=None, method="POST"):
        answer = self._http.request("GET" if body is None else method, f"/api/v2/{path}", json=body)
        assert answer.is_success, answer.text
        return answer.json()

    def trigger(self, dag, logical_date=None, **conf):
        """Gives the run's path in the API, once the run is over."""
        started = self.call(f"dags/{dag}/dagRuns", {"logical_date": logical_date, "conf": conf})
        return self.finish(f"dags/{dag}/dagRuns/{started['dag_run_id']}")

    def finish(self, run):
        wait_for(lambda: self.call(run)["state"] in ("success", "failed"))
        return run

    def newest_run(self, dag):
        runs = wait_for(lambda: self.call(f"dags/{dag}/dagRuns?order_by=-id")["dag_runs"])
        return f"dags/{dag}/dagRuns/{runs[0]['dag_run_id']}"

    def parse_again(self, dag, until_task):
        file = self.call(f"dags/{dag}")["file_token"]
        self.call(f"parseDagFile/{file}", {}, method="PUT")
        tasks = f"dags/{dag}/tasks"
        wait_for(lambda: until_task in [task["task_id"] for task in self.call(tasks)["tasks"]])

    def set_paused(self, dag, is_paused):
        self.call(f"dags/{dag}", {"is_paused": is_paused}, method="PATCH")

    def clear(self, run, tasks, downstream=False, wait=True):
        _, dag, _, run_id = run.split("/")
        request = {"dry_run": False, "only_failed": False, "dag_run_id": run_id, "task_ids": tasks}
        self.call(f"dags/{dag}/clearTaskInstances", request | {"include_downstream": downstream})
        return self.finish(run) if wait else run

    def task(self, run, task):
        return self.call(f"{run}/taskInstances/{task}")

    def failed(self, run):
        return {task for task, state in self.states(run).items() if state == "failed"}

    def states(self, run):
        states = {}
        page = f"{run}/taskInstances?order_by=id&limit=100&offset="
        while tasks := self.call(f"{page}{len(states)}")["task_instances"]:
            states |= {task["id"]: (task["task_id"], task["state"]) for task in tasks}
        return dict(states.values())

    def log(self, run, task):
        attempt = self.task(run, task)["try_number"]
        lines = self.call(f"{run}/taskInstances/{task}/logs/{attempt}")["content"]
        return "\n".join(line["event"] for line in lines)

    def xcom(self, run, task):
        entries = self.call(f"{run}/taskInstances/{task}/xcomEntries")["xcom_entries"]
        if any(entry["key"] == "return_value" for entry in entries):
            return self.call(f"{run}/taskInstances/{task}/xcomEntries/return_value")["value"]
        return None

    def assert_green(self, run):
        assert self.call(run)["state"] == "success", [
            self.log(run, task)[-3000:] for task in self.failed(run)
        ]
        return run


@contextmanager
def running_airflow(warehouse, **environment):
    process = warehouse.start("airflow", **{"CLICKGATE_SCHEDULE": "none"} | environment)
    try:
        url = process.stdout.readline().strip()
        assert url, process.stderr.read()
        login = json.loads((warehouse.home / "airflow" / "login.json").read_text())
        airflow = Airflow(url, login["admin"])
        airflow.pid = process.pid
        yield airflow
    finally:
        process.terminate()
        process.wait()
