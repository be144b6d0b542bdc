"""Installed away from the checkout, the package has everything that the demo needs."""

import shutil
import subprocess
import sys

import pytest

from tests.support.warehouse import ROOT

UV = shutil.which("uv")


def call(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


def files_in(folder):
    return {
        file.relative_to(folder): file.read_bytes() for file in folder.rglob("*") if file.is_file()
    }


@pytest.mark.skipif(not UV, reason="uv is not on the PATH")
def test_a_wheel_and_a_git_url_install_the_same_working_package(warehouse, tmp_path, monkeypatch):
    repository = tmp_path / "repository"
    for name in (
        "pyproject.toml",
        "README.md",
        "LICENSE",
        "sources.yml",
        "src",
        "dbt_project",
        "profiles",
        "seeds",
        "dags",
        "dashboards",
    ):
        repository.mkdir(exist_ok=True)
        call("cp", "-R", "-P", ROOT / name, repository)
    shutil.copy(ROOT / ".gitignore", repository)
    git = ("git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.com")
    for step in (["init"], ["add", "."], ["commit", "--message", "all"]):
        call(*git, *step)
    # This builds the wheel from the source archive, as a release would.
    call(UV, "build", "--out-dir", tmp_path / "dist", repository)
    sources = {"wheel": next(tmp_path.glob("dist/*.whl")), "git": f"git+file://{repository}"}
    for name, source in sources.items():
        install = (UV, "pip", "install", "--python", sys.executable, "--no-deps", "--no-config")
        call(*install, "--target", tmp_path / name, source)
    shutil.rmtree(repository)
    installed = files_in(tmp_path / "wheel" / "clickgate")
    assert installed == files_in(tmp_path / "git" / "clickgate")

    own = {"PYTHONPATH": tmp_path / "wheel", "PYTHONDONTWRITEBYTECODE": 1}
    assert str(tmp_path / "wheel") in warehouse.run("env", **own).stdout
    warehouse.run("demo", **own)

    assert warehouse.count("dm.events") == 50_000
    assert files_in(tmp_path / "wheel" / "clickgate") == installed

    shop = tmp_path / "shop"
    warehouse.run("init", shop, **own)
    assert "already has" in warehouse.run("init", shop, code=2, **own).stderr
    monkeypatch.chdir(shop)
    with (shop / "seeds" / "goals.csv").open("a") as goals:
        goals.write("filled a cart,page,/cart\n")
    (shop / "dbt_project" / "models" / "dm" / "wins.sql").write_text(
        "select countIf(is_converted) as wins from {{ ref('sessions') }}"
    )
    warehouse.run("build", **own)

    in_a_cart = warehouse.count("dm.sessions where hasAny(pages, ['/cart', '/confirmation'])")
    assert warehouse.rows("select wins from dm.wins") == [(in_a_cart,)]
