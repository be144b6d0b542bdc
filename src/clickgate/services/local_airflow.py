"""A stock Airflow in the home folder, set up for this warehouse and listening on loopback only."""

import json
import os
import secrets
import subprocess
import sys
from pathlib import Path

from clickgate import project
from clickgate.common import settings
from clickgate.common.errors import ClickgateError
from clickgate.common.settings import CLICKHOUSE_POOL, Server
from clickgate.common.terminal import say
from clickgate.services import private_json, remembered_port, require_extra, serve

AIRFLOW = [sys.executable, "-m", "airflow"]
_COMPONENTS = {
    "api-server": ["api-server"],
    "dag-processor": ["dag-processor"],
    # Its log server would listen on every interface, and the UI reads the files anyway.
    "scheduler": ["scheduler", "--skip-serve-logs"],
}


def environment(server: Server) -> dict[str, str]:
    """Any AIRFLOW_… variable that the user has set wins, except for the home and the connection."""
    require_extra("airflow", "airflow")
    project.require_format()
    home = settings.home() / "airflow"
    keys = private_json(home / "keys.json", lambda: {"jwt": secrets.token_hex(32)})
    private_json(home / "login.json", lambda: {"admin": secrets.token_urlsafe(16)})
    port = os.environ.get("AIRFLOW__API__PORT") or str(remembered_port(home))
    connection = {
        "conn_type": "clickhouse",
        "host": server.host,
        "port": server.port,
        "login": server.user,
        "password": server.password,
        "extra": {"secure": server.secure},
    }
    options = {
        "API__HOST": "127.0.0.1",
        "API__PORT": port,
        "API__BASE_URL": f"http://127.0.0.1:{port}",
        "API_AUTH__JWT_SECRET": keys["jwt"],
        "CORE__DAGS_FOLDER": str(project.root() / "dags"),
        "CORE__DAGS_ARE_PAUSED_AT_CREATION": "false",
        "CORE__DAGBAG_IMPORT_TIMEOUT": "120",
        "CORE__LOAD_EXAMPLES": "false",
        "CORE__PARALLELISM": "6",
        "CORE__SIMPLE_AUTH_MANAGER_PASSWORDS_FILE": str(home / "login.json"),
        "CORE__PLUGINS_FOLDER": str(Path(__file__).parents[1] / "airflow" / "plugins"),
        "CORE__LAZY_LOAD_PLUGINS": "false",
        "COSMOS__ENABLE_TELEMETRY": "false",
        "DAG_PROCESSOR__DAG_FILE_PROCESSOR_TIMEOUT": "150",
        "DAG_PROCESSOR__MIN_FILE_PROCESS_INTERVAL": "120",
        "DAG_PROCESSOR__PARSING_PROCESSES": "1",
    }
    return {
        **{f"AIRFLOW__{name}": value for name, value in options.items()},
        **os.environ,
        "AIRFLOW_HOME": str(home),
        "AIRFLOW_CONN_CLICKHOUSE_DEFAULT": json.dumps(connection),
        "CLICKGATE_HOME": str(settings.home()),
        "CLICKGATE_PROJECT": str(project.root()),
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ.get('PATH', '')}",
    }


def prepare(env: dict[str, str]) -> None:
    """Migrate Airflow's database and create the pool, once per Airflow version and database."""
    from hashlib import sha256
    from importlib.metadata import version

    home = Path(env["AIRFLOW_HOME"])
    database = env.get("AIRFLOW__DATABASE__SQL_ALCHEMY_CONN", "")
    marker = (
        home / f"prepared-{version('apache-airflow')}-{sha256(database.encode()).hexdigest()[:8]}"
    )
    if marker.exists():
        return
    say("Setting up Airflow's database.")
    pool = ["pools", "set", CLICKHOUSE_POOL, "4", "Work on ClickHouse"]
    for arguments in (["db", "migrate"], pool, ["dags", "reserialize"]):
        done = subprocess.run([*AIRFLOW, *arguments], env=env, capture_output=True, text=True)
        if done.returncode:
            raise ClickgateError(f"airflow {arguments[0]} failed:\n{done.stderr[-2000:]}")
    marker.touch()


def start(env: dict[str, str]) -> None:
    home, url = Path(env["AIRFLOW_HOME"]), env["AIRFLOW__API__BASE_URL"]
    serve(
        {name: [*AIRFLOW, *arguments] for name, arguments in _COMPONENTS.items()},
        env,
        home,
        port=int(env["AIRFLOW__API__PORT"]),
        health_path="/api/v2/monitor/health",
        url=url,
        advice=f"Log in as admin. The password is in {home / 'login.json'}. Ctrl-C stops Airflow.",
    )
