"""What cannot be rebuilt, through ClickHouse's own BACKUP and RESTORE."""

from collections import defaultdict
from contextlib import suppress
from itertools import count
from pathlib import Path

from clickhouse_connect.driver import Client
from clickhouse_connect.driver.binding import format_str, quote_identifier
from clickhouse_connect.driver.exceptions import DatabaseError, OperationalError

from clickgate import engine
from clickgate.common.errors import ClickgateError, Refused
from clickgate.common.settings import ALL_STREAMS, database, home, on_cluster
from clickgate.common.terminal import say
from clickgate.pipeline import superset_state
from clickgate.redaction.keys import Keys
from clickgate.redaction.lines import Purge, land_erasures
from clickgate.redaction.rows import sweep, tables_where
from clickgate.tables import drop_tables, raw_tables
from clickgate.warehouse import restoring, schema


class _Taken(Refused):
    pass


class _Missing(Refused):
    pass


_CAUSES = {
    "BACKUP_ALREADY_EXISTS": (_Taken, "{folder} already holds a backup. Name a new folder."),
    "BACKUP_NOT_FOUND": (_Missing, "{folder} holds no backup."),
    "BACKUP_ENTRY_NOT_FOUND": (
        _Missing,
        "{folder} is no whole backup of Clickgate's, or was made under another CLICKGATE_DB_PREFIX.",
    ),
    "backups.allowed_path": (
        Refused,
        "ClickHouse may not use {folder}. On a server, it must be within the setting backups.allowed_path.",
    ),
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
    # First, so that a warehouse which is restored from it knows of it too.
    client.insert(f"{stg}.backups", [[str(folder)]])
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
    own = [_contents(), superset_state.store(client)]
    listed = ", ".join(f"table {name}" for name in [*own, *(_name(*row[:2]) for row in tables)])
    try:
        _run(client, f"backup {listed} to", folder)
    finally:
        drop_tables(client, *own)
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
        _repeat_erasures(
            client, folder, {tuple(row[:2]): f"table_{n}" for n, row in enumerate(tables)}
        )
        if _restore_if_there(client, folder, {superset_state.table(): f"{staging}.files"}):
            superset_state.bring_back(client, f"{staging}.files")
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


def add_erasures(client: Client) -> None:
    """To each backup of this warehouse, as a further one within its folder. Hold the build lock."""
    stg = database("stg")
    secret, theirs = f"{stg}.erasure_secret", f"{database('meta')}.erasing_secret"
    listed = ", ".join(f"table {name}" for name in _of_erasures())
    for (name,) in client.query(
        f"select distinct folder from {stg}.backups order by 1"
    ).result_rows:
        folder = Path(name)
        drop_tables(client, theirs)
        try:
            _run(client, f"restore table {secret} as {theirs}{on_cluster()} from", folder)
            if not client.command(
                f"select count() from {theirs} where secret in (select secret from {secret})"
            ):
                raise Refused("It now holds another warehouse's.")
            for number in count(1):
                with suppress(_Taken):
                    _run(client, f"backup {listed} to", _addition(folder, number))
                    break
        except ClickgateError as error:
            say(
                f"The backup {folder} could not be told of this erasure. {error} "
                "If it still exists, delete it, or repeat the erasure after a restore from it.",
                "yellow",
            )
    drop_tables(client, theirs)


def _of_erasures() -> list[str]:
    return [f"{database('stg')}.erasure_log", f"{database('dq')}.erasures"]


def _addition(folder: Path, number: int) -> Path:
    return folder / "erasures" / str(number)


def _repeat_erasures(client: Client, folder: Path, staged: dict[tuple[str, ...], str]) -> None:
    """Those that came after the backup. `staged` has the name that each table has for now."""
    stg, staging = database("stg"), database("restoring")
    if (stg, "erasure_log") not in staged:
        say("An earlier version made this backup. Repeat any erasure that came after it.", "yellow")
        return

    def own(name: str, layer: str = stg) -> str:
        return f"{staging}.{staged[layer, name]}"

    newest: list[str] = []
    number = missing = 0
    # One that was cut short leaves a gap.
    while missing < 3:
        number += 1
        names = [f"{staging}.added_{number}_{part}" for part in range(2)]
        places = dict(zip(_of_erasures(), names, strict=True))
        is_there = _restore_if_there(client, _addition(folder, number), places)
        newest, missing = (names, 0) if is_there else (newest, missing + 1)
    if not newest:
        return
    log, history = f"{staging}.later", own("erasures", database("dq"))
    client.command(
        f"create view {log}{on_cluster()} as select * from {newest[0]} "
        f"where asked_at not in (select erased_at from {history})"
    )
    land_erasures(client, log, own("erased_keys"), own("table_raw"))
    keys = Keys(f"(select arrayJoin(keys) as key from {log})", own("erasure_secret"))
    raw = {stream: own(f"{stream}_raw") for stream in raw_tables()}
    Purge(client, keys, raw, f"{staging}.changes").run()
    others = [
        now for (layer, name), now in staged.items() if layer != stg or name.endswith("_files")
    ]
    sweep(client, keys, tables_where(client, f"database = '{staging}' and has({others}, table)"))
    client.command(
        f"insert into {own('erasure_log')} select * from {log} "
        f"where asked_at not in (select asked_at from {own('erasure_log')})"
    )
    later = f"{newest[1]} where erased_at in (select asked_at from {log})"
    people = client.command(f"select count() from {later}")
    say(f"People who were erased after the backup, and are left out: {people}.")
    client.command(f"insert into {history} select * from {later}")


def _restore_if_there(client: Client, folder: Path, places: dict[str, str]) -> bool:
    listed = ", ".join(f"table {name} as {place}" for name, place in places.items())
    with suppress(_Missing):
        _run(client, f"restore {listed}{on_cluster()} from", folder)
        return True
    return False


def _run(client: Client, statement: str, folder: Path) -> None:
    try:
        client.command(f"{statement} File({format_str(str(folder))})")
    except OperationalError:
        raise
    except DatabaseError as error:
        for sign, (kind, cause) in _CAUSES.items():
            if sign in str(error):
                raise kind(cause.format(folder=folder)) from error
        raise ClickgateError(
            f"{statement.split()[0]} failed, and changed nothing: {error}"
        ) from error
