"""What cannot be rebuilt, through ClickHouse's own BACKUP and RESTORE."""

from collections import defaultdict
from pathlib import Path

from clickhouse_connect.driver import Client
from clickhouse_connect.driver.binding import format_str, quote_identifier
from clickhouse_connect.driver.exceptions import DatabaseError, OperationalError

from clickgate import engine
from clickgate.common.errors import ClickgateError, Refused
from clickgate.common.settings import ALL_STREAMS, database, home, on_cluster
from clickgate.warehouse import restoring, schema

_CAUSES = {
    "BACKUP_ALREADY_EXISTS": "{folder} already holds a backup. Name a new folder.",
    "BACKUP_NOT_FOUND": "{folder} holds no backup.",
    "BACKUP_ENTRY_NOT_FOUND": "{folder} is no whole backup of Clickgate's, or was made under another "
    "CLICKGATE_DB_PREFIX.",
    "backups.allowed_path": "ClickHouse may not use {folder}. On a server, it must be within the "
    "setting backups.allowed_path.",
}


def _contents() -> str:
    """The backup's list of tables travels in it, since its folder may be on a server."""
    return f"{database('meta')}.backup_contents"


def _name(layer: str, table: str) -> str:
    return f"{quote_identifier(layer)}.{quote_identifier(table)}"


def back_up(client: Client, folder: Path) -> int:
    """Hold both locks. Gives the number of tables."""
    if engine.is_embedded():
        folder = folder.expanduser().resolve()
        if folder.is_relative_to(home()):
            raise Refused(f"{folder} is in the home, and would be lost with it.")
        if folder.exists() and (folder.is_file() or any(folder.iterdir())):
            raise Refused(f"{folder} is not empty. Name a new folder.")
        # It holds people's raw lines.
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    stg, meta = database("stg"), database("meta")
    tables = client.query(
        f"""
        select database, name, engine = 'View' from system.tables
        where database in ('{stg}', '{database("dm")}')
            or (database = '{database("dq")}' and engine != 'View')
            or (database = '{database("dm_releases")}' and has((
                select JSONExtractKeysAndValues(argMax(contents, number), 'marts', 'String').2
                from {database("dq")}.publications
            ), name))
            -- Of lines that have expired, these rows are all that is left.
            or (database = '{database("ods")}' and endsWith(name, '_line')
                and (select count() from {stg}.expired_days) > 0)
            or (database != '{database("dm_draft")}' and (database, name) in (
                select built.database, built.name from {meta}.node_results as built
                where built.materialized in ('snapshot', 'incremental')
            ))
        """
    ).result_rows
    client.command(f"drop table if exists {_contents()}{on_cluster()} sync")
    client.command(
        f"create table {_contents()}{on_cluster()} (database String, name String, is_view UInt8) "
        f"engine = {'Replicated' * bool(on_cluster())}MergeTree order by name"
    )
    client.insert(_contents(), tables)
    listed = ", ".join(
        f"table {name}" for name in [_contents(), *(_name(*row[:2]) for row in tables)]
    )
    _run(client, f"backup {listed} to", folder)
    client.command(f"drop table {_contents()}{on_cluster()}")
    return len(tables)


def restore(client: Client, folder: Path) -> int:
    """Under other names first, so that a restore which is cut short is either undone or finished."""
    folder = folder.expanduser().resolve() if engine.is_embedded() else folder
    stg, staging = database("stg"), database("restoring")
    for table in [f"{stg}.{name}_raw" for name in (*ALL_STREAMS, "record")] + [
        f"{stg}.{name}" for name in ("erased_keys", "expired_days", "loaded_files")
    ]:
        if client.command(f"select count() from {table}"):
            raise Refused(
                "This warehouse already holds data, which a restore would replace. "
                "Restore into a new home, or an empty server."
            )
    client.command(f"drop database if exists {staging}{on_cluster()} sync")
    client.command(f"create database {staging}{on_cluster()}")
    try:
        _run(
            client, f"restore table {_contents()} as {staging}.contents{on_cluster()} from", folder
        )
        tables = client.query(f"select * from {staging}.contents").result_rows
        places = {f"{staging}.table_{number}": _name(*row[:2]) for number, row in enumerate(tables)}
        # A view comes by itself, or ClickHouse would point it at the other names too.
        statements = defaultdict(list)
        for (staged, name), (*_, is_view) in zip(places.items(), tables, strict=True):
            statements[name if is_view else ""].append(f"table {name} as {staged}")
        for listed in statements.values():
            _run(client, f"restore {', '.join(listed)}{on_cluster()} from", folder)
        for layer in {row[0] for row in tables}:
            client.command(f"create database if not exists {quote_identifier(layer)}{on_cluster()}")
        for name in places.values():
            client.command(f"drop table if exists {name}{on_cluster()}")
        restoring.record_moves(client, places)
    except BaseException:
        client.command(f"drop database if exists {staging}{on_cluster()}")
        raise
    restoring.finish_moves(client)
    schema.ensure(client)
    # The backup held the build lock.
    runs = f"{database('dq')}.runs"
    client.command(
        f"insert into {runs} select * replace ('done' as state, now64(6) as updated_at) "
        f"from (select * from {runs} final where state = 'running')"
    )
    return len(tables)


def _run(client: Client, statement: str, folder: Path) -> None:
    try:
        client.command(f"{statement} File({format_str(str(folder))})")
    except OperationalError:
        raise
    except DatabaseError as error:
        for sign, cause in _CAUSES.items():
            if sign in str(error):
                raise Refused(cause.format(folder=folder)) from error
        raise ClickgateError(
            f"{statement.split()[0]} failed, and changed nothing: {error}"
        ) from error
