"""The one way to reach ClickHouse: its HTTP interface, through clickhouse-connect."""

import clickhouse_connect
from clickhouse_connect.driver import Client

from clickgate import engine, project
from clickgate.common.settings import Server
from clickgate.tables import has_table, session_settings
from clickgate.warehouse import schema

__all__ = ["connect", "has_table"]

QUERY_TIMEOUT_S = 6 * 3600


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
        settings=session_settings(),
    )
    schema.ensure(client)
    project.recall(client)
    return client
