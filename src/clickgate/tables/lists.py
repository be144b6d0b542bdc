"""Copies the lists that others maintain from their packages into the warehouse, for dbt to read.

Each version of a list is stored once and the highest counts, so that two installations which share
a warehouse agree.
"""

import re
from collections.abc import Callable
from importlib import metadata
from pathlib import Path

from clickhouse_connect.driver import Client

from clickgate.common.settings import database, on_cluster

# A pattern, and the name that it gives to what fits it.
Entries = list[tuple[str, str]]


def _agent_rules(kind: int) -> Entries:
    import ua_parser

    return [(rule.regex, rule.family) for rule in ua_parser.load_builtins()[kind]]  # type: ignore[union-attr]


def _crawlers() -> Entries:
    from crawleruseragents import CRAWLER_USER_AGENTS_DATA

    return [(crawler["pattern"], "") for crawler in CRAWLER_USER_AGENTS_DATA]


def _public_suffixes() -> Entries:
    from publicsuffixlist import PSLFILE, encode_idn

    rules = re.findall(r"^[^/\s]\S*", Path(PSLFILE).read_text("utf-8"), re.MULTILINE)
    return [(spelling, "") for rule in rules for spelling in sorted({rule, encode_idn(rule)})]


_LISTS: dict[str, tuple[str, Callable[[], Entries]]] = {
    "browsers": ("ua-parser-builtins", lambda: _agent_rules(0)),
    "systems": ("ua-parser-builtins", lambda: _agent_rules(1)),
    "crawlers": ("crawler-user-agents", _crawlers),
    "public_suffixes": ("publicsuffixlist", _public_suffixes),
}


def store(client: Client) -> None:
    """Safe to repeat, and to run twice at once."""
    table = f"{database('meta')}.maintained_lists"
    if not client.command(f"exists table {table}"):
        client.command(
            f"create table if not exists {table}{on_cluster()} "
            "(list String, version Array(UInt64), position UInt32, pattern String, name String) "
            f"engine = {'Replicated' * bool(on_cluster())}MergeTree order by (list, position)"
        )
    stored = client.query(f"select distinct list, version from {table}").result_rows
    rows = []
    for name, (package, read) in _LISTS.items():
        version = [int(number) for number in re.findall(r"\d+", metadata.version(package))]
        if (name, version) not in stored:
            rows += [(name, version, place, *entry) for place, entry in enumerate(read(), 1)]
    if rows:
        client.insert(table, rows)
