"""Where a text can still be found: in tables, deleted rows and old parts included, and in the home."""

import re
from contextlib import suppress


def traces(warehouse, pattern):
    regex = re.compile(pattern.encode(), re.IGNORECASE)
    tables = warehouse.rows(
        "select format('`{}`.`{}`', database, name) from system.tables where engine like '%MergeTree' "
        "and database != 'system' and name not like 'maintained_list%'"
    )
    query = "select * from {} settings apply_deleted_mask = 0"
    found = {
        name: warehouse.client.raw_query(query.format(name), fmt="TSVRaw") for (name,) in tables
    }
    if not warehouse.environment.get("CLICKHOUSE_HOST"):
        warehouse.client.command("system flush logs")
        found["query log"] = warehouse.client.raw_query("select query from system.query_log")
        for file in filter(lambda file: file.is_file(), warehouse.home.rglob("*")):
            # A merge may end meanwhile.
            with suppress(FileNotFoundError):
                found[str(file)] = file.read_bytes()
    return {place: hit[0] for place, text in found.items() if (hit := regex.search(text))}
