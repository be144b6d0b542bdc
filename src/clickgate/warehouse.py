"""The one way to reach ClickHouse: its HTTP interface, through clickhouse-connect."""

import clickhouse_connect
from clickhouse_connect.driver import Client

from clickgate import engine, project, schema
from clickgate.settings import Server

QUERY_TIMEOUT_S = 6 * 3600


def read_own_writes() -> dict[str, int]:
    cloud = {"select_sequential_consistency": 1} if project.target() == "cloud" else {}
    return {"async_insert": 0} | cloud


def connect(server: Server | None = None) -> Client:
    """A client that threads may share, on a warehouse whose schema is in place."""
    server = server or engine.server()
    client = clickhouse_connect.get_client(
        host=server.host,
        port=server.port,
        username=server.user,
        password=server.password,
        secure=server.secure,
        autogenerate_session_id=False,
        send_receive_timeout=QUERY_TIMEOUT_S,
        settings=read_own_writes(),
    )
    schema.ensure(client)
    return client


def has_table(client: Client, table: str) -> bool:
    return bool(client.command(f"exists table {table}"))
