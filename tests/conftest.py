import os
import shutil
from pathlib import Path

import pytest

from tests.support.warehouse import ROOT, Warehouse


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
def project_copy(tmp_path) -> Path:
    """Point CLICKGATE_PROJECT here to run an edited project."""
    copy = tmp_path / "project"
    for folder in ("dbt_project", "profiles", "seeds", "dags"):
        shutil.copytree(ROOT / folder, copy / folder, symlinks=True)
    return copy
