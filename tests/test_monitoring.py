"""What needs no build. test_plain_dbt.py has a real Prometheus watch the demo."""

import runpy
import socket

import pytest
import yaml

from tests.support.prometheus import MONITORING, Exporter, samples
from tests.support.warehouse import ROOT


def test_the_exporter_follows_the_engine_and_never_starts_it(own_engine):
    stopped = {("up",): 0}

    def state(found):
        return {key: value for key, value in found.items() if "timestamp" not in key[0]}

    with Exporter(own_engine) as exporter:
        assert exporter.address.startswith("127.0.0.1:")
        assert state(exporter.scrape()) == stopped and not own_engine.home.exists()

        own_engine.run("up")
        # What `dq run` leaves before the first build, for want of tables.
        own_engine.client.command(
            "insert into dq.runs select 'a', 'a', 'test', 'failed', now(), now()"
        )
        empty = state(exporter.scrape())
        assert {key for key, value in empty.items() if value} == {("up",)}
        assert empty["run_failed",] == empty["unprocessed_rows", "geo"] == 0
        assert state(samples(own_engine.run("status", "--format", "prometheus").stdout)) == empty

        own_engine.client.command("drop table dq.runs")
        assert state(exporter.scrape()) == stopped
        # A server that no command has used yet is as good as empty, and is left so.
        own_engine.client.command("drop database stg")
        assert state(exporter.scrape()) == {("up",): 1} and own_engine.tables("stg") == []

        own_engine.kill_engine()
        assert state(exporter.scrape()) == stopped
        assert "stopped" in own_engine.run("status").stdout
        assert "dq.runs" in exporter.stop()


def test_a_taken_port_is_refused_before_anything_starts(own_engine):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        for command in ("docs", "metrics"):
            assert f"Port {port} is taken" in own_engine.run(command, "--port", port, code=3).stderr

    assert not own_engine.home.exists()


@pytest.mark.filterwarnings("ignore:Prefer using dashboardv2")
def test_the_dashboards_json_is_current():
    source = runpy.run_path(str(MONITORING / "dashboard.py"))

    assert source["FILE"].read_text() == source["as_json"](), "Run python monitoring/dashboard.py"


def test_compose_publishes_on_loopback_and_mounts_what_exists():
    services = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"].values()
    ports = [port for service in services for port in service.get("ports", [])]
    mounts = [volume.split(":")[0] for service in services for volume in service["volumes"]]

    assert {port.split(":")[0] for port in ports} == {"127.0.0.1"}
    assert [path for path in mounts if path[0] == "." and not (ROOT / path).exists()] == []
