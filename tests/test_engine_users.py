"""Who gets into the embedded engine, and what its reader can do there."""

import socket
import stat
import threading
from contextlib import suppress

import clickhouse_driver
import httpx
import psutil
import pytest
from clickhouse_connect.driver.exceptions import DatabaseError

from tests.support.lines import Batch
from tests.support.small_project import make_erasable, write_small_project
from tests.support.warehouse import Warehouse


@pytest.fixture(scope="module")
def owner(tmp_path_factory):
    small = write_small_project(tmp_path_factory.mktemp("small"))
    owner = Warehouse(tmp_path_factory.mktemp("home"), CLICKGATE_PROJECT=str(small))
    owner.run("load", Batch().visit("a").visit("b").write(tmp_path_factory.mktemp("lines")))
    owner.run("build")
    yield owner
    owner.run("down")


@pytest.fixture(scope="module")
def login(owner):
    return owner.exports("--reader")


@pytest.fixture(scope="module")
def reader(owner, login):
    return owner.connect(username=login["CLICKHOUSE_USER"], password=login["CLICKHOUSE_PASSWORD"])


def native_client(login):
    return clickhouse_driver.Client(
        login["CLICKHOUSE_HOST"],
        port=int(login["CLICKHOUSE_NATIVE_PORT"]),
        user=login["CLICKHOUSE_USER"],
        password=login["CLICKHOUSE_PASSWORD"],
    )


def test_both_protocols_and_the_command_read_a_mart_as_the_reader(owner, login, reader):
    query = "select currentUser(), count() from dm.sessions"

    assert reader.query(query).result_rows == [("reader", 2)]
    assert native_client(login).execute(query) == [("reader", 2)]
    assert native_client(owner.exports()).execute(query) == [("clickgate", 2)]
    assert owner.run("sql", query, **login).stdout == "reader\t2\n"
    assert owner.server.password not in str(login)


@pytest.mark.parametrize(
    "statement",
    [
        "insert into dm.sessions select * from dm.sessions",
        "alter table dm.sessions delete where true",
        "drop table dm.sessions",
        "create table default.own (n UInt8) engine = Log",
        "select 1 settings readonly = 0",
        "select * from merge('stg', 'geo')",
        "select query from system.query_log",
        "select query from system.processes",
        "select file('{password}')",
        "select file('password')",
        "select * from file('{password}', LineAsString)",
        "select 1 format Template settings format_template_resultset = '{password}'",
    ],
)
def test_the_reader_cannot_write_or_read_around_its_grants(owner, reader, statement):
    owner.client.command("system flush logs")
    with pytest.raises(DatabaseError) as refusal:
        reader.raw_query(statement.format(password=owner.home / "engine/password"))

    assert owner.server.password not in str(refusal.value)
    assert "SYNTAX_ERROR" not in str(refusal.value) and owner.count("dm.sessions") == 2


def test_a_servers_owner_is_not_passed_off_as_its_reader(owner, login, tmp_path):
    other = Warehouse(tmp_path, **owner.server.as_environment())

    for command in (["env", "--reader"], ["dashboard"]):
        refused = other.run(*command, code=2)
        assert "CLICKHOUSE_READER_PASSWORD" in refused.stderr and not refused.stdout
    named = other.exports("--reader", CLICKHOUSE_READER_PASSWORD=login["CLICKHOUSE_PASSWORD"])
    assert named["CLICKHOUSE_USER"] == "reader"


def test_the_reader_is_granted_the_marts_of_a_new_prefix(own_engine):
    own_engine.run("sql", "create database shop_dm")
    own_engine.run("sql", "create view shop_dm.own as select 7")
    login = own_engine.exports("--reader", CLICKGATE_DB_PREFIX="shop_")

    assert native_client(login).execute("select * from shop_dm.own") == [(7,)]


def test_erasure_clears_the_query_log(warehouse, small_project, tmp_path):
    make_erasable(small_project)
    batch = Batch().visit("c").device("c", "user c", user_custom_id="cleo@example.org")
    warehouse.run("load", batch.write(tmp_path))
    warehouse.run("erase", "--user", "cleo@example.org", "--yes")
    warehouse.client.command("system flush logs")

    assert "cleo@" not in str(warehouse.rows("select query from system.query_log"))


def test_it_listens_on_loopback_only_and_keeps_its_passwords_private(owner, login):
    engine = psutil.Process(owner.engine_pid())
    ports = [int(login[name]) for name in ("CLICKHOUSE_PORT", "CLICKHOUSE_NATIVE_PORT")]
    listening = {tuple(c.laddr) for c in engine.net_connections() if c.status == "LISTEN"}

    assert listening == {("127.0.0.1", port) for port in ports}
    for name in ("password", "reader-password"):
        file = owner.home / "engine" / name
        assert stat.S_IMODE(file.stat().st_mode) == 0o600
        assert file.read_text() not in " ".join(engine.cmdline())


def test_nobody_gets_in_without_a_password_from_start_to_stop(own_engine):
    login = own_engine.exports()
    own_engine.run("down")
    admitted, refused, done = [], set(), threading.Event()

    def by_http(host, user):
        host = f"[{host}]" if ":" in host else host
        url = f"http://{host}:{login['CLICKHOUSE_PORT']}/?query=select+1&user={user}"
        return http.get(url).status_code == 200

    def by_native(host, user):
        own = {"CLICKHOUSE_HOST": host, "CLICKHOUSE_USER": user, "CLICKHOUSE_PASSWORD": ""}
        with suppress(clickhouse_driver.errors.ServerException), native_client(login | own) as to:
            return to.execute("select 1")

    def knock(door, host):
        silence = (httpx.TransportError, clickhouse_driver.errors.NetworkError, EOFError, OSError)
        while not done.is_set():
            for user in ("default", "clickgate", "reader"):
                with suppress(*silence):
                    if door(host, user):
                        admitted.append((door, host, user))
                    refused.add((door, host, user))

    hosts = ["127.0.0.1", *["::1"] * socket.has_ipv6]
    knocks = [
        threading.Thread(target=knock, args=(door, host))
        for door in (by_http, by_native)
        for host in hosts
    ]
    with httpx.Client(trust_env=False) as http:
        for thread in knocks:
            thread.start()
        try:
            for _ in range(3):
                own_engine.run("up")
                own_engine.run("down")
        finally:
            done.set()
            for thread in knocks:
                thread.join()

    assert admitted == []
    assert len(refused) == 6 and {host for _, host, _ in refused} == {"127.0.0.1"}
