import json
import os
import stat

import psutil
import pytest
from clickhouse_connect.driver.exceptions import DatabaseError

from tests.support.warehouse import Warehouse


def test_two_commands_at_once_start_one_engine(own_engine):
    commands = [own_engine.start("sql", "select 41 + 1") for _ in range(2)]
    outputs = [command.communicate() for command in commands]

    assert [stdout for stdout, _ in outputs] == ["42\n", "42\n"]
    assert sum("Started the embedded engine" in stderr for _, stderr in outputs) == 1


def test_data_and_port_survive_kill_9(own_engine):
    own_engine.run("sql", "insert into stg.geo_raw (raw) values ('kept')")
    port = own_engine.server.port
    own_engine.kill_engine()

    assert own_engine.run("sql", "select raw from stg.geo_raw").stdout == "kept\n"
    assert own_engine.exports()["CLICKHOUSE_PORT"] == str(port)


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


def test_it_listens_on_loopback_only_and_demands_the_password(own_engine):
    with pytest.raises(DatabaseError, match="Authentication failed"):
        own_engine.connect(password="")
    engine = psutil.Process(own_engine.engine_pid())

    assert {c.laddr.ip for c in engine.net_connections() if c.status == "LISTEN"} == {"127.0.0.1"}
    assert stat.S_IMODE((own_engine.home / "engine" / "password").stat().st_mode) == 0o600
    assert own_engine.server.password not in " ".join(engine.cmdline())


def test_with_clickhouse_host_nothing_is_started(warehouse, tmp_path):
    other = Warehouse(tmp_path / "home", **warehouse.server.as_environment())
    other.run("sql", "insert into stg.geo_raw (raw) values ('from afar')")

    assert warehouse.value("select raw from stg.geo_raw") == "from afar"
    assert "nothing to stop" in other.run("down").stderr
    assert not (other.home / "engine").exists()
    assert "Authentication" in other.run("sql", "select 1", code=3, CLICKHOUSE_PASSWORD="no").stderr


def test_session_settings_last_and_request_settings_do_not(warehouse):
    client, other = warehouse.connect(), warehouse.connect()
    client.command("set max_block_size = 123")
    ask = "select getSetting('max_block_size'), getSetting('max_result_rows')"

    assert client.query(ask, settings={"max_result_rows": 7}).first_row == (123, 7)
    assert client.query(ask).first_row == (123, 0)
    assert other.query(ask).first_row[0] != 123


@pytest.mark.parametrize("compress", [False, "lz4", "gzip", "zstd"])
def test_inserts_arrive_byte_for_byte(warehouse, compress):
    text = "a\n\n;' FORMAT CSV \\ {x:String} \0 é"
    warehouse.connect(compress=compress).insert("stg.geo_raw", [[text]], column_names=["raw"])

    assert warehouse.rows("select raw from stg.geo_raw where raw = {t:String}", t=text) == [(text,)]


def test_errors_carry_clickhouses_code(warehouse):
    with pytest.raises(DatabaseError, match="code: 60"):
        warehouse.rows("select * from stg.nothing")
    with pytest.raises(DatabaseError, match="no input"):
        warehouse.client.command(
            "insert into stg.geo_raw (raw) select a from input('a String') format TSV", data="x"
        )


def test_sql_prints_tsv_or_the_format_asked_for(warehouse):
    assert warehouse.run("sql", "select 1 as a, '100%';").stdout == "1\t100%\n"
    assert warehouse.run("sql", "select 1 as a", "--format", "JSONEachRow").stdout == '{"a":1}\n'
    assert "SYNTAX_ERROR" in warehouse.run("sql", "select from where (", code=2).stderr


def test_a_newer_format_is_refused(warehouse):
    warehouse.client.command("insert into stg.format_version select 99")

    assert "format version 99" in warehouse.run("status", code=3).stderr
