import os
import pty
import shutil
import subprocess
import sys
from contextlib import suppress

from tests.support.lines import Batch
from tests.support.own_models import add_files
from tests.support.small_project import write_small_project


def test_a_build_from_elsewhere_goes_on_with_the_warehouses_project(
    warehouse, tmp_path, monkeypatch
):
    shop = tmp_path / "shop"
    warehouse.run("init", shop)
    add_files(write_small_project(shop), {"seeds/goals.csv": "geo_country\nDE\n"})
    with monkeypatch.context() as inside:
        inside.chdir(shop)
        warehouse.run("load", Batch().visit("a").write(tmp_path))

    assert f"Project: {shop}\n" in warehouse.run("build").stderr
    assert warehouse.value("select conversions from dm.daily_kpi") == 1

    shutil.rmtree(shop)
    warehouse.run("load", Batch().visit("b").write(tmp_path))
    assert f"project is {shop}" in warehouse.run("build", code=2).stderr


def test_sql_spells_out_escape_sequences_on_a_terminal_only(warehouse):
    query = "select 'sale\\x1b]0;title\\x07' || char(0xc2, 0x9b) || '2J' as utm_campaign"
    for options in ([], ["--format", "CSV"]):
        ours, theirs = pty.openpty()
        command = [sys.executable, "-m", "clickgate", "sql", query, *options]
        subprocess.run(command, env=warehouse.environment, stdout=theirs, check=True)
        os.close(theirs)
        shown = b""
        with suppress(OSError), os.fdopen(ours, "rb", buffering=0) as terminal:
            while block := terminal.read(4096):
                shown += block

        assert "sale" in shown.decode() and not set(shown.decode()) & set("\x1b\x07\x9b")
    assert "\x1b]0;title\x07" in warehouse.run("sql", query, "--format", "CSV").stdout


def test_a_user_with_very_many_conversions_has_limited_touches(warehouse, tmp_path):
    batch = Batch().device("c", "till").geo("c")
    for hour in range(300):
        batch.event(hour, "c", 1735689600 + 3600 * hour, "/confirmation")
    warehouse.run("load", batch.write(tmp_path))

    warning = warehouse.run("build").stderr

    assert warehouse.count("dm.conversion_touches") == sum(min(n, 100) for n in range(1, 301))
    assert "has 200 conversions" in warning and f"leaves out {sum(range(201))} touches" in warning
    credited = warehouse.rows(
        "select round(sum(conversions), 6) from dm.attribution group by model"
    )
    assert credited == [(300,)] * 5
