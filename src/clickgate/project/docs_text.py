"""Ties the docs' descriptions to the project as it is: links, seeds' rows, and vars' values.

The descriptions themselves hold no link or list, since they are also the comments in ClickHouse.
"""

import csv
import json
import re
from typing import Any

import yaml

from clickgate import project
from clickgate.common.settings import database

Node = dict[str, Any]

# A name as code, unless it is a link's text already.
_NAME = re.compile(r"(?<![`\[])`([\w.]+)`")
_MARKUP = re.compile(r"[\\`*_~\[\]<>|&:@]")
MAX_ROWS = 1000


def enrich(manifest: Node) -> None:
    nodes = [*manifest["nodes"].values(), *manifest["sources"].values()]
    tables = [node for node in nodes if node["resource_type"] in ("model", "seed", "source")]
    seeds = {node["name"]: node for node in tables if node["resource_type"] == "seed"}
    rows = {
        name: _rows(seed)
        for name, seed in seeds.items()
        if seed["config"]["meta"].get("shows_rows")
    }
    columns = {name for node in tables for name in node["columns"]}
    # `sessions` alone may mean a column.
    pages = {node["name"]: node for node in tables if node["name"] not in columns} | seeds
    pages |= {_qualified_name(node): node for node in tables}
    # Only a seed that shows its rows has its values listed.
    values: dict[str, list[str]] = {}
    for name, (header, *body) in rows.items():
        for place, column in enumerate(header):
            pages[f"{name}.{column}"] = seeds[name]
            values[f"{name}.{column}"] = sorted({row[place] for row in body} - {""})
    settings = yaml.safe_load((project.root() / "dbt_project/dbt_project.yml").read_bytes())
    variables = settings.get("vars") or {}

    def mention(found: re.Match[str]) -> str:
        if node := pages.get(found[1]):
            return f"[{found[0]}](#!/{node['resource_type']}/{node['unique_id']})"
        if found[1] in variables:
            return f"{found[0]} (now {_text(json.dumps(variables[found[1]], default=str))})"
        return found[0]

    def enriched(text: str) -> str:
        lists = [
            f"`{name}` now holds: {', '.join(map(_text, values[name][:MAX_ROWS])) or 'nothing'}."
            for name in dict.fromkeys(_NAME.findall(text))
            if name in values
        ]
        return "\n\n".join([_NAME.sub(mention, text), *lists])

    for node in tables:
        for described in (node, *node["columns"].values()):
            described["description"] = enriched(described["description"])
    for block in manifest["docs"].values():
        block["block_contents"] = enriched(block["block_contents"])
    for name, table in rows.items():
        seeds[name]["description"] += f"\n\n{_table(table)}"


def _qualified_name(node: Node) -> str:
    layer = node["schema"].removeprefix(database(""))
    return f"{layer}.{node.get('identifier') or node['alias']}"


def _rows(seed: Node) -> list[list[str]]:
    """With the header first, and each as long as it."""
    file = project.root() / "dbt_project" / seed["original_file_path"]
    with file.open(encoding="utf-8-sig", newline="") as lines:
        rows = list(filter(None, csv.reader(lines, delimiter=seed["config"]["delimiter"])))
    return [[cell.strip() for cell in row] + [""] * (len(rows[0]) - len(row)) for row in rows]


def _table(rows: list[list[str]]) -> str:
    header, *body = ([_text(cell) for cell in row] for row in rows)
    if not body:
        return "It has no rows."
    lines = [header, ["---"] * len(header), *body[:MAX_ROWS]]
    table = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    return table + f"\n\nThese are the first of {len(body):,} rows." * (len(body) > MAX_ROWS)


def _text(value: str) -> str:
    """As Markdown that shows just this text. dbt's renderer splits a cell at an escaped bar too."""
    return _MARKUP.sub(lambda sign: f"&#{ord(sign[0])};", " ".join(value.split()))
