"""The real exporter, and a real Prometheus with the shipped configuration."""

import json
import shutil
import socket
import subprocess
from contextlib import contextmanager, suppress

import httpx
import pytest
import yaml
from prometheus_client.parser import text_string_to_metric_families

from tests.support.airflow import wait_for
from tests.support.warehouse import ROOT

MONITORING = ROOT / "monitoring"
needs_prometheus = pytest.mark.skipif(
    not shutil.which("prometheus"), reason="prometheus is not on the PATH"
)


def samples(text):
    """By name without `clickgate_`, and then the labels' values in the order of their names."""
    return {
        (s.name.removeprefix("clickgate_"), *(v for _, v in sorted(s.labels.items()))): s.value
        for family in text_string_to_metric_families(text)
        for s in family.samples
    }


def panel_queries(instance):
    """Each with its panel's title, as Grafana would send it."""
    board = json.loads((MONITORING / "grafana/dashboards/pipeline.json").read_text())
    return [
        (panel["title"], target["expr"].replace("$instance", instance))
        for panel in board["panels"]
        if panel["type"] != "row"
        for target in panel["targets"]
    ]


class Exporter:
    def __init__(self, warehouse, **environment):
        self._process = warehouse.start("metrics", "--port", 0, **environment)
        self.url = self._process.stdout.readline().strip()
        assert self.url, self._process.communicate()[1]
        self.address = httpx.URL(self.url).netloc.decode()

    def scrape(self):
        return samples(httpx.get(self.url, timeout=60, trust_env=False).raise_for_status().text)

    def stop(self):
        """Gives what it wrote to stderr."""
        self._process.kill()
        return self._process.communicate()[1]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self._process.returncode is None:
            self.stop()


class Prometheus:
    def __init__(self, address):
        self._url = f"http://{address}/api/v1/query"
        self._http = httpx.Client(trust_env=False, timeout=60)

    def query(self, expression):
        answer = self._http.get(self._url, params={"query": expression}).raise_for_status()
        return [(one["metric"], float(one["value"][1])) for one in answer.json()["data"]["result"]]

    def has_scraped(self):
        with suppress(httpx.HTTPError):
            return self.query("clickgate_up")

    def firing(self):
        alerts = self.query('ALERTS{alertstate="firing"}')
        return {(labels["alertname"], labels.get("check")) for labels, _ in alerts}


@contextmanager
def scraping(exporter, folder):
    """Only the target and the intervals differ from what is shipped."""
    config = yaml.safe_load((MONITORING / "prometheus.yml").read_text())
    config["global"] = {"scrape_interval": "5s", "evaluation_interval": "1s"}
    config["scrape_configs"][0]["static_configs"] = [{"targets": [exporter.address]}]
    (folder / "prometheus.yml").write_text(yaml.safe_dump(config))
    shutil.copy(MONITORING / "alerts.yml", folder)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    options = ["--config.file=prometheus.yml", "--storage.tsdb.path=tsdb", "--log.level=warn"]
    process = subprocess.Popen(
        ["prometheus", *options, f"--web.listen-address={address}"], cwd=folder
    )
    try:
        prometheus = Prometheus(address)
        wait_for(prometheus.has_scraped, 120)
        yield prometheus
    finally:
        process.kill()
        process.wait()
