"""The one way to reach ClickHouse: its HTTP interface, through clickhouse-connect."""

import time
from typing import Any

import clickhouse_connect
from clickhouse_connect.driver import Client

from clickgate import engine, project
from clickgate.common.errors import ClickgateError, Refused
from clickgate.common.settings import Server, database
from clickgate.common.terminal import say
from clickgate.engine.files import READER
from clickgate.project.dbt_runner import run_macro
from clickgate.tables import has_table, session_settings
from clickgate.warehouse import schema

__all__ = ["connect", "has_table", "open_client", "reader"]

QUERY_TIMEOUT_S = 6 * 3600


def open_client(server: Server, **timeouts_s: Any) -> Client:
    """One that threads may share. Opening it changes nothing in the warehouse."""
    return clickhouse_connect.get_client(
        host=server.host,
        port=server.port,
        username=server.user,
        password=server.password,
        secure=server.secure,
        autogenerate_session_id=False,
        settings=session_settings(),
        **timeouts_s,
    )


def connect(server: Server | None = None) -> Client:
    """A client on a warehouse whose schema is in place."""
    server = server or engine.server()
    client = open_client(server, send_receive_timeout=QUERY_TIMEOUT_S)
    if not _is_read_only(client):
        schema.ensure(client)
        project.recall(client)
        _mend_marts(server, client)
    return client


def reader() -> Server:
    """Settings that may be handed on: their user can neither write nor see raw lines."""
    server = engine.server(READER)
    client = open_client(server)
    raw_lines = f"{database('stg')}.browser_raw"
    if not _is_read_only(client) or client.command(f"check grant select(raw) on {raw_lines}"):
        raise Refused(
            f"The user {server.user} is no reader: it can write, or read {raw_lines}. Create one "
            "with the grants of docs/servers.md, and set CLICKHOUSE_READER_USER and "
            "CLICKHOUSE_READER_PASSWORD."
        )
    return server


def _is_read_only(client: Client) -> bool:
    return bool(client.command("select getSetting('readonly')"))


def _mend_marts(server: Server, client: Client) -> None:
    """If a kill came between the exchanges of two marts, finish that before anything reads them."""
    is_switching = f"select count() from {database('dq')}.publications final where not is_done"
    # A build that lives is done with it in a moment.
    for _ in range(20):
        if not client.command(is_switching):
            return
        time.sleep(0.1)
    say("A release was only partly published. Finishing that first.", "yellow")
    try:
        run_macro(server, "switch_marts")
    except ClickgateError as error:
        say(f"That failed, so the marts may disagree: {error}", "red")
