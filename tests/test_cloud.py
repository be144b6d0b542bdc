"""The cloud target, over TLS, as a user who has exactly the grants of docs/servers.md."""

import re
import ssl

import pytest
import trustme
from clickhouse_connect.driver.exceptions import DatabaseError

from clickgate.common.settings import server_from_environment
from tests.support.lines import Batch
from tests.support.own_models import add_files
from tests.support.portability import assert_portable, faults, live_a_life
from tests.support.small_project import make_erasable, write_small_project
from tests.support.tripwire import Tripwire
from tests.support.warehouse import LAYERS, ROOT, Warehouse

USER, PASSWORD = "granted", "a-Pass-w0rd"
COUNTRIES = (
    "select (select any(geo_country) from dm.places), (select any(geo_country) from dm.sessions)"
)


def add_documented_user(home):
    """The embedded engine has no CREATE USER."""
    manual = (ROOT / "docs/servers.md").read_text().partition("-- On a cluster")[0]
    grants = re.findall(r"^(grant .*) to clickgate;", manual, re.MULTILINE)
    (home / "engine/users.d").mkdir(parents=True)
    (home / "engine/users.d/granted.xml").write_text(
        f"<clickhouse><users><{USER}><password>{PASSWORD}</password>"
        "<default_database>default</default_database>"
        f"<grants>{''.join(f'<query>{grant}</query>' for grant in grants)}</grants>"
        f"</{USER}></users></clickhouse>"
    )


def drop_layers(cloud):
    for layer in LAYERS:
        cloud.client.command(f"drop database if exists {layer}")


@pytest.fixture(scope="module")
def cloud(tmp_path_factory):
    """After a build of the shipped project on that target, and a life of the small one.

    `cloud.wire` is the proxy, and `cloud.login` leads through it.
    """
    folder = tmp_path_factory.mktemp("cloud")
    cloud = Warehouse(folder / "home")
    add_documented_user(cloud.home)
    small = make_erasable(write_small_project(folder / "small"))
    add_files(small, {"models/dm/places.sql": "select geo_country from {{ ref('sessions') }}"})
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("localhost").configure_cert(context)
    authority.cert_pem.write_to_path(folder / "ca.pem")

    def on_one_node(body):
        return re.sub(rb"clusterAllReplicas\('default', ([\w.]+)\)", rb"\1", body)

    try:
        with Tripwire(cloud.server, on_one_node, context) as cloud.wire:
            cloud.login = cloud.wire.environment | {
                "CLICKGATE_TARGET": "cloud",
                "CLICKHOUSE_USER": USER,
                "CLICKHOUSE_PASSWORD": PASSWORD,
                "SSL_CERT_FILE": folder / "ca.pem",
            }
            drop_layers(cloud)
            cloud.run("load", Batch().visit("shipped").write(folder), **cloud.login)
            cloud.run("build", **cloud.login)
            assert cloud.count("dm.events") == 1
            drop_layers(cloud)
            cloud.login["CLICKGATE_PROJECT"] = small
            live_a_life(cloud, folder, **cloud.login)
            yield cloud
    finally:
        cloud.run("down")


def logged(cloud, columns="query"):
    cloud.client.command("system flush logs")
    return [row[0] for row in cloud.rows(f"select distinct {columns} from system.query_log")]


def kill_at(cloud, statement, *command):
    process = cloud.fork(*command, **cloud.login)
    cloud.wire.arm(statement, process.kill)
    output = process.communicate()
    assert cloud.wire.tripped.is_set(), output
    if command[0] != "restore":
        cloud.give_up_runs()


def test_its_port_is_8443(monkeypatch):
    for name, value in {"CLICKGATE_TARGET": "cloud", "CLICKHOUSE_HOST": "shop.example"}.items():
        monkeypatch.setenv(name, value)

    assert str(server_from_environment()) == "https://shop.example:8443"


def test_the_user_has_no_more_than_those_grants(cloud):
    with pytest.raises(DatabaseError, match="ACCESS_DENIED"):
        cloud.connect(username=USER, password=PASSWORD).command("create database other")


def test_it_asks_every_node(cloud):
    asked = re.findall(r"(\S+ )system\.(processes|mutations)", " ".join(cloud.wire.statements))

    assert set(asked) == {("clusterAllReplicas('default', ", t) for t in ("processes", "mutations")}


def test_the_next_command_finishes_a_switch_that_was_killed_between_two_marts(cloud):
    kill_at(cloud, r"exchange tables \S+ and `dm`.`(places|sessions)`", "publish")
    assert sorted(cloud.rows(COUNTRIES)[0]) == ["DE", "FR"]

    read = cloud.run("sql", COUNTRIES, **cloud.login)

    assert "partly published" in read.stderr and read.stdout.split() == ["FR", "FR"]


def test_the_next_command_finishes_a_restore_that_was_killed_between_two_tables(cloud, tmp_path):
    def contents():
        # A merge may drop a repeated key at any moment.
        return {table: set(rows) for table, rows in cloud.snapshot("stg", "dm").items()}

    cloud.run("backup", tmp_path / "backup", **cloud.login)
    stored = contents()
    cloud.reset()
    kill_at(cloud, r"rename table .*`geo_raw`", "restore", tmp_path / "backup")
    assert contents() != stored

    cloud.run("up", **cloud.login)

    assert contents() == stored and cloud.tables("restoring") == []


def test_the_query_log_has_no_statement_that_cloud_refuses(cloud):
    statements = logged(cloud, f"if(user = '{USER}', query, 'select')")

    assert any("stg.erasing" in text for text in statements)
    assert_portable(cloud.client, statements)


def test_the_query_log_has_no_secret(cloud):
    cloud.client.command(
        "create table default.topic (raw String) engine = Kafka settings kafka_topic_list = 't', "
        "kafka_broker_list = '127.0.0.1:1', kafka_group_name = 'g', kafka_format = 'RawBLOB', "
        f"kafka_sasl_password = '{PASSWORD}'"
    )
    everything = " ".join(logged(cloud, "toString(tuple(*))"))
    secrets = [
        PASSWORD,
        cloud.server.password,
        *cloud.value("select secret from stg.erasure_secret"),
    ]

    assert "kafka_sasl_password" in everything
    assert [secret for secret in secrets if str(secret) in everything] == []


@pytest.mark.parametrize(
    ("statement", "fault"),
    [
        ("/* dbt */ exchange tables a and b, c and d", "several pairs"),
        ("rename table a to b, c to d", "several pairs"),
        ("create table a clone as b", "clone as"),
        ("alter table a add column n UInt8, modify comment 'x, y'", "mixed kinds"),
        ("alter table a modify setting index_granularity = 1", "a setting on one replica"),
    ],
)
def test_such_statements_would_be_found(cloud, statement, fault):
    assert list(faults(cloud.client, statement, is_cluster=True)) == [fault]
