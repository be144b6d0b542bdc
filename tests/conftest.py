import os
import shutil
from pathlib import Path

import pytest

from clickgate.load.loader import load
from clickgate.mapping.reading import read_mapping
from tests.support.small_project import write_small_project
from tests.support.warehouse import ROOT, Warehouse

# A file is one worker's, so a long one at the end would leave the other idle.
LONGEST_FIRST = """
    airflow dashboard money books incremental upgrade kafka dq erasure erasure_faults publishing exports
    plain_dbt gate faults dbt_habits cloud history ledger machinery cost package load
    seeds traffic mappings targets
"""


def pytest_collection_modifyitems(items):
    rank = {f"test_{name}": place for place, name in enumerate(LONGEST_FIRST.split())}
    items.sort(key=lambda item: rank.get(item.path.stem, len(rank)))


@pytest.fixture(scope="session")
def _warehouse(tmp_path_factory):
    """One per test process. CLICKGATE_TEST_EXTERNAL=1 reaches it as a server, by CLICKHOUSE_HOST."""
    owner = Warehouse(tmp_path_factory.mktemp("home"))
    try:
        if os.environ.get("CLICKGATE_TEST_EXTERNAL"):
            yield Warehouse(tmp_path_factory.mktemp("home"), **owner.server.as_environment())
        else:
            yield owner
    finally:
        owner.run("down")


@pytest.fixture
def warehouse(_warehouse):
    """Empty at the start of the test."""
    return _warehouse.reset()


@pytest.fixture(scope="module")
def module_warehouse(_warehouse):
    """Empty at the start of the module, which must not also use `warehouse`."""
    return _warehouse.reset()


@pytest.fixture
def own_engine(tmp_path):
    """For tests that stop or kill it."""
    warehouse = Warehouse(tmp_path / "home")
    yield warehouse
    warehouse.run("down")


@pytest.fixture
def small_project(tmp_path, request, monkeypatch) -> Path:
    """Makes it the project of the test's `warehouse` or `own_engine`."""
    folder = write_small_project(tmp_path / "small")
    for name in {"warehouse", "own_engine"}.intersection(request.fixturenames):
        environment = request.getfixturevalue(name).environment
        monkeypatch.setitem(environment, "CLICKGATE_PROJECT", str(folder))
    return folder


@pytest.fixture
def put_records(warehouse, tmp_path):
    def write_and_load(name, content, mapping="flat"):
        (tmp_path / name).write_bytes(content)
        return load(warehouse.client, [tmp_path / name], mapping=read_mapping(str(mapping)))

    return write_and_load


@pytest.fixture
def project_copy(tmp_path) -> Path:
    """Point CLICKGATE_PROJECT here to run an edited project."""
    copy = tmp_path / "project"
    for folder in ("dbt_project", "profiles", "seeds", "dags"):
        shutil.copytree(ROOT / folder, copy / folder, symlinks=True)
    return copy
