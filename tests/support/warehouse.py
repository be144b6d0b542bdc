"""Drives the real command, and reads the tables behind its back."""

import json
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import clickhouse_connect
from clickhouse_connect.driver.httputil import default_pool_manager

from clickgate.common.settings import Server
from clickgate.tables import session_settings
from clickgate.warehouse import schema
from tests.support.forked import Forked

ROOT = Path(__file__).parents[2]
LAYERS = ("stg", "ods", "dds", "dq", "dm", "dm_draft", "dm_releases", "meta", "seeds")
# These hand the process over to another program.
NOT_FORKED = ("airflow", "dashboard")


def close_idle_connections():
    """An engine that is to stop waits five seconds for them."""
    pools = default_pool_manager().pools
    for key in pools.keys():  # noqa: SIM118
        pools.pop(key).close()


class Warehouse:
    def __init__(self, home, **environment):
        self.home = home
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("CLICKHOUSE_", "CLICKGATE_", "DBT_", "AIRFLOW", "KAFKA_"))
        }
        self.environment = (
            inherited | {"CLICKGATE_HOME": str(home), "DBT_LOG_LEVEL_FILE": "none"} | environment
        )
        self._server = self._client = None

    def start(self, *arguments, **environment):
        return subprocess.Popen(
            [sys.executable, "-m", "clickgate", *map(str, arguments)],
            env=self._environment_with(environment),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def fork(self, *arguments, **environment):
        """Seconds faster than `start`, but its output can be read only at the end."""
        return Forked(list(map(str, arguments)), self._environment_with(environment))

    def run(self, *arguments, code=0, **environment):
        if arguments[0] == "down":
            close_idle_connections()
        may_fork = arguments[0] not in NOT_FORKED and "PYTHONPATH" not in environment
        process = (self.fork if may_fork else self.start)(*arguments, **environment)
        stdout, stderr = process.communicate()
        returncode = process.returncode
        if code is not None:
            assert returncode == code, f"{stdout[-6000:]}\n{stderr[-6000:]}"
        assert "Traceback" not in stderr or "airflow" in arguments, stderr
        return subprocess.CompletedProcess(arguments, returncode, stdout, stderr)

    def _environment_with(self, more):
        return self.environment | {name: str(value) for name, value in more.items()}

    def exports(self, *options, **environment):
        printed = self.run("env", *options, **environment).stdout
        return dict(word.split("=", 1) for word in shlex.split(printed)[1::2])

    def use_server(self, **environment):
        found = self.exports(**environment)
        self._server = Server(
            *(found["CLICKHOUSE_HOST"], int(found["CLICKHOUSE_PORT"])),
            *(found["CLICKHOUSE_USER"], found["CLICKHOUSE_PASSWORD"]),
        )
        self._client = None
        return self._server

    @property
    def server(self):
        return self._server or self.use_server()

    def connect(self, **options):
        server = self.server
        login = {"username": server.user, "password": server.password}
        return clickhouse_connect.get_client(host=server.host, port=server.port, **login | options)

    @property
    def client(self):
        self._client = self._client or self.connect(
            autogenerate_session_id=False, settings=session_settings()
        )
        return self._client

    def rows(self, query, **parameters):
        return [tuple(row) for row in self.client.query(query, parameters).result_rows]

    def value(self, query, **parameters):
        return self.rows(query, **parameters)[0][0]

    def count(self, table):
        return self.value(f"select count() from {table}")

    def tables(self, *layers):
        query = (
            "select database || '.' || name from system.tables where database in {l:Array(String)}"
        )
        return sorted(name for (name,) in self.rows(query, l=list(layers)))

    def snapshot(self, *layers, leaving_out=()):
        """Every row of every table, as text, less the columns that match `leaving_out`."""
        columns = "*" + (f" except '{'|'.join(leaving_out)}'" if leaving_out else "")

        def lines(table):
            # A merge may drop these tables' replaced rows at any moment.
            final = int(table.startswith(("meta.", "dq.runs", "dq.publications")))
            return self.client.raw_query(f"select {columns} from {table} settings final = {final}")

        return {table: sorted(lines(table).splitlines()) for table in self.tables(*layers)}

    def marts(self):
        """dm.dq_summary counts lines and is dated by the clock, so it differs between loads."""
        return {name: rows for name, rows in self.snapshot("dm").items() if name != "dm.dq_summary"}

    def scratch_tables(self):
        return [
            t for t in self.tables(*LAYERS) if any(w in t for w in ("scratch", "landing", "__dbt"))
        ]

    def engine_pid(self):
        return json.loads((self.home / "engine" / "address.json").read_text())["pid"]

    def kill_engine(self):
        os.kill(self.engine_pid(), signal.SIGKILL)

    def give_up_runs(self):
        """As the next command would after ten seconds, for those that were killed."""
        self.client.command(
            "insert into dq.runs select * replace ('abandoned' as state, now64(6) as updated_at) "
            "from (select * from dq.runs final where state = 'running')"
        )

    def reset(self):
        own = "select name from system.databases where lower(name) not in {kept:Array(String)}"
        others = [
            name
            for (name,) in self.rows(
                own, kept=["_local", "default", "system", "information_schema"]
            )
        ]
        for layer in dict.fromkeys(["kafka", *others]):
            self.client.command(f"drop database if exists {layer}")
        (self.home / "stg.sample").unlink(missing_ok=True)
        schema.ensure(self.client)
        return self
