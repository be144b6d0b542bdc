import json
import os
import shutil
import subprocess
from pathlib import Path

import httpx
import pytest

from tests.support.lines import Batch
from tests.support.warehouse import Warehouse


@pytest.fixture
def small_disk(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=64m", "tmpfs", disk]).returncode:
        pytest.skip("Only root can mount a small disk")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def test_two_commands_at_once_start_one_engine(own_engine):
    commands = [own_engine.start("sql", "select 41 + 1") for _ in range(2)]
    outputs = [command.communicate() for command in commands]

    assert [stdout for stdout, _ in outputs] == ["42\n", "42\n"]
    assert sum("Started the embedded engine" in stderr for _, stderr in outputs) == 1


def test_data_and_ports_survive_kill_9(own_engine):
    own_engine.run("sql", "insert into stg.geo_raw (raw) values ('kept')")
    before = own_engine.exports()
    own_engine.kill_engine()

    assert own_engine.run("sql", "select raw from stg.geo_raw").stdout == "kept\n"
    assert own_engine.exports() == before


@pytest.mark.any_server
def test_a_dropped_table_is_deleted_on_the_first_start(own_engine):
    client = own_engine.connect(send_receive_timeout=30)
    client.command("drop table stg.geo_raw sync")

    assert own_engine.count("system.dropped_tables where table = 'geo_raw'") == 0


def test_a_stale_pid_file_harms_no_other_process_and_no_start(own_engine, warehouse):
    own_engine.run("up")
    own_engine.run("down")
    taken = {"pid": os.getpid(), "port": warehouse.server.port}
    (own_engine.home / "engine" / "address.json").write_text(json.dumps(taken))

    assert "not running" in own_engine.run("down").stderr
    assert "stopped" in own_engine.run("status").stdout
    assert own_engine.run("sql", "select 1").stdout == "1\n"
    assert own_engine.server.port != warehouse.server.port


def test_up_names_the_page_for_sql(warehouse):
    address = warehouse.run("up").stdout.split()[-1]

    assert address.endswith("/play") and "<textarea" in httpx.get(address, trust_env=False).text


def test_the_machines_time_zone_is_not_the_engines(own_engine):
    assert own_engine.run("sql", "select timezone()", TZ="Asia/Tokyo").stdout == "UTC\n"


def test_a_full_disk_is_named_and_loses_nothing(small_disk, tmp_path):
    warehouse, filler = Warehouse(small_disk / "home"), small_disk / "filler"
    lines = Batch().visit("b").write(tmp_path)
    try:
        warehouse.run("load", Batch().visit("a").write(tmp_path))
        assert warehouse.count("stg.browser_raw") == 1
        for left in (2**22, 0):
            filler.unlink(missing_ok=True)
            filler.write_bytes(bytes(shutil.disk_usage(small_disk).free - left))
            for command in (["load", lines], ["build"]):
                assert "The disk is full" in warehouse.run(*command, code=3).stderr
            assert warehouse.count("stg.browser_raw") == 1
        filler.unlink()
        warehouse.run("down")
        warehouse.run("load", lines)

        assert warehouse.count("stg.browser_raw") == 2
    finally:
        warehouse.run("down")


def test_a_damaged_table_stops_the_build_until_its_lines_are_loaded_again(
    own_engine, small_project, tmp_path
):
    lines = Batch().visit("a").write(tmp_path)
    own_engine.run("load", lines)
    part = own_engine.value("select path from system.parts where table = 'browser_raw' and active")
    own_engine.run("down")
    os.truncate(f"{part}/data.bin", 1)

    refusal = own_engine.run("build", code=3).stderr
    assert "stg.browser_raw" in refusal and "files are damaged" in refusal

    manual = (Path(__file__).parents[1] / "docs/backup.md").read_text()
    consent = own_engine.home / "engine/config.d/damaged.xml"
    consent.parent.mkdir()
    own_engine.run("down")
    consent.write_text(manual.split("```xml")[1].split("```")[0])
    lost = own_engine.run("sql", "select database, table from system.detached_parts")
    assert lost.stdout == "stg\tbrowser_raw\n"
    consent.unlink()
    own_engine.run("down")
    own_engine.run("unload", lines, "--yes")
    own_engine.run("load", lines, "--again")
    own_engine.run("build", "--full-refresh")
    assert own_engine.count("stg.browser_raw") == own_engine.count("dm.sessions") == 1


def test_with_clickhouse_host_nothing_is_started(warehouse, tmp_path):
    other = Warehouse(tmp_path / "home", **warehouse.server.as_environment())
    other.run("sql", "insert into stg.geo_raw (raw) values ('from afar')")

    assert warehouse.value("select raw from stg.geo_raw") == "from afar"
    assert "nothing to stop" in other.run("down").stderr
    assert not (other.home / "engine").exists()
    assert "Authentication" in other.run("sql", "select 1", code=3, CLICKHOUSE_PASSWORD="no").stderr


@pytest.mark.parametrize("compress", [False, "lz4", "gzip", "zstd"])
def test_inserts_arrive_byte_for_byte(warehouse, compress):
    text = "a\n\n;' FORMAT CSV \\ {x:String} \0 é"
    warehouse.connect(compress=compress).insert("stg.geo_raw", [[text]], column_names=["raw"])

    assert warehouse.rows("select raw from stg.geo_raw where raw = {t:String}", t=text) == [(text,)]


def test_sql_prints_tsv_or_the_format_asked_for(warehouse):
    assert warehouse.run("sql", "select 1 as a, '100%';").stdout == "1\t100%\n"
    assert warehouse.run("sql", "select 1 as a", "--format", "JSONEachRow").stdout == '{"a":1}\n'
    assert "SYNTAX_ERROR" in warehouse.run("sql", "select from where (", code=2).stderr


def test_sql_streams_and_says_when_a_query_fails_after_its_first_rows(warehouse):
    query = "select repeat('x', 99) from numbers(2000000) where not throwIf(number = 1500000, 'Oh')"
    done = warehouse.run("sql", query, code=2)

    assert "not whole" in done.stderr and "Oh" in done.stderr
    assert done.stdout.count("\n") > 1_000_000 and set(done.stdout) == {"x", "\n"}


def test_a_newer_format_is_refused(warehouse):
    warehouse.client.command("insert into stg.format_version select 99")

    assert "format version 99" in warehouse.run("status", code=3).stderr
