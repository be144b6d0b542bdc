"""The spelling of a place in a record, such as `event_params[key=page_location].value.string_value`."""

import re
from typing import NamedTuple

# The record's whole text, and the path of its file in lower case.
RECORD, FILE = "$record", "$file"
# With `each_column`: what the wildcards stand for in the column's name, and its cell.
COLUMN, VALUE = "$column", "$value"

_CHOICE = r"\[(?:(\d+)|([^\[\]=]+)=([^\]]*))\]"
# Other brackets, as in `[Amplitude] Page Path`, are part of a name.
_STEP = re.compile(rf"(.*?)(?:{_CHOICE})?(?:\.|$)", re.DOTALL)
_PLACEHOLDER = re.compile(r"\{([^{}]+)\}")
_OPERAND = r"(?:\{[^{}]+\}|-?\d+(?:\.\d+)?)"


class Step(NamedTuple):
    key: str
    # Of the list under that key: the item at an index, or those whose `field` is like `value`.
    position: int | None = None
    field: str = ""
    value: str = ""


def steps_of(path: str) -> list[Step]:
    return [
        Step(found[1], int(found[2]) if found[2] else None, found[3] or "", found[4] or "")
        for found in _STEP.finditer(path)
        if found[0]
    ]


def template_parts(source: str) -> list[str]:
    """Texts and paths in turn, for a source such as `=https://{host}{uri}`. Else nothing."""
    return _PLACEHOLDER.split(source[1:]) if source.startswith("=") else []


def paths_in(source: str) -> list[str]:
    if not source.startswith("="):
        return [source]
    return [path.removesuffix("?") for path in template_parts(source)[1::2]]


def is_arithmetic(source: str) -> bool:
    return bool(re.fullmatch(rf"={_OPERAND} [*/] {_OPERAND}", source))


def as_regex(patterns: list[str]) -> str:
    """For any of these whole texts, in which `*` stands for anything."""
    return "^(?:{})$".format("|".join(".*".join(map(re.escape, p.split("*"))) for p in patterns))


def column_regex(pattern: str) -> str:
    """For a column's name, in any letter case. Its group is the `*`, or the run of `?` for letters."""
    before, *rest = re.split(r"(\*|\?+)", pattern, maxsplit=1)
    wildcard, after = rest or ("", "")
    group = ".*" if wildcard == "*" else "[a-z]" * len(wildcard)
    return f"(?i)^{re.escape(before)}({group}){re.escape(after)}$"
