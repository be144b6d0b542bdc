"""Refuses the seed files that dbt would stumble over. macros/seed_checks.sql judges their values."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml

from clickgate.common.errors import Refused


def check_seed_files(project_root: Path) -> None:
    folder = project_root / "dbt_project" / "seeds"
    headers = _checked_headers(folder / "seeds.yml")
    problems = []
    for file in sorted(folder.rglob("*.csv")):
        try:
            read_seed(file, *headers.get(file.stem, (None, ())))
        except Refused as refusal:
            problems.append(str(refusal))
    if problems:
        raise Refused("\n".join(problems))


def read_seed(
    file: Path, header: list[str] | None, optional: Sequence[str] = ()
) -> list[list[str]]:
    """The rows after the header. Without `header`, only what holds in any dialect is checked."""

    def refusal(row: int, problem: str) -> Refused:
        return Refused(f"seeds/{file.name}, row {row}: {problem}.")

    content = file.read_bytes()
    # Bytes that are not UTF-8 stay apart as surrogates. UTF-16 without a mark shows by its zeros.
    text = content.decode("utf-8-sig", "surrogateescape")
    lines = list(io.StringIO(text, newline=""))
    for number, line in enumerate(lines, 1):
        if any(letter == "\0" or "\udc80" <= letter <= "\udcff" for letter in set(line)):
            raise refusal(number, "this is not UTF-8 text. Save the file as CSV UTF-8")
    if not text.strip():
        raise refusal(1, "the file is empty. Keep the header, even with no row under it")
    if not header:
        return []
    rows: list[list[str]] = []
    try:
        for row in csv.reader(lines, strict=True):
            rows.append(row)
    except csv.Error:
        raise refusal(len(rows) + 1, "a quote does not close at the end of its cell") from None
    header = [name for name in header if name in rows[0] or name not in optional]
    if sorted(rows[0]) != sorted(header):
        raise refusal(
            1,
            f"the header must be {','.join(header)}, in lower case and separated by commas, "
            f"with no title above it, but is {','.join(rows[0]) or 'blank'}",
        )
    for number, row in enumerate(rows, 1):
        if len(row) > len(header):
            raise refusal(
                number,
                f"it has {len(row)} cells, and the header {len(header)}. "
                "Remove the extra comma, or put the value that holds it in quotes",
            )
    return rows[1:]


def _checked_headers(properties: Path) -> dict[str, tuple[list[str], list[str]]]:
    """Each seed's columns, and those of them that may be absent."""
    try:
        return {
            seed["name"]: (
                [column["name"] for column in seed["columns"]],
                [c["name"] for c in seed["columns"] if _meta(c).get("may_be_absent")],
            )
            for seed in yaml.safe_load(properties.read_bytes())["seeds"]
            if _meta(seed).get("is_checked")
        }
    except (OSError, yaml.YAMLError, LookupError, TypeError, AttributeError):
        # dbt says what is wrong with its own YAML.
        return {}


def _meta(entry: Any) -> Any:
    return entry.get("config", {}).get("meta", {})
