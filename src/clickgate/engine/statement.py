"""Separates an HTTP request's SQL from the data that follows an INSERT."""

import re
from pathlib import Path

from clickgate.engine.sessions import QueryError, quote

NOT_IMPLEMENTED = 48
# ClickHouse's own max_query_size.
HEAD_BYTES = 256 * 1024

_TOKEN = re.compile(
    rb"""(?P<comment>--[^\n]*|/\*.*?\*/)|'(?:[^'\\]|\\.)*+'|`(?:[^`\\]|\\.)*+`"""
    rb"""|"(?:[^"\\]|\\.)*+"|\.\w+|\w+|\S""",
    re.DOTALL,
)
_FORMAT_NAME = re.compile(rb"\s+(\w+)[ \t]*\r?\n?")


def split_insert(head: bytes, data_file: Path) -> tuple[bytes, int] | None:
    """For ``INSERT … FORMAT x``: a statement that reads the file, and where the data starts.

    chDB takes no request body, and ends inline data at the first empty line.
    """
    words = (token for token in _TOKEN.finditer(head) if not token["comment"])
    first = next(words, None)
    if first is None or first[0].lower() != b"insert":
        return None
    depth = 0
    clauses_at = None
    previous = b""
    is_select = False
    for token in words:
        word = token[0].lower()
        depth += (word == b"(") - (word == b")")
        if (previous, word) == (b"from", b"input") and head[token.end() :].lstrip()[:1] == b"(":
            # chDB would report success and insert nothing.
            raise QueryError(NOT_IMPLEMENTED, "The embedded engine has no input() function.")
        if depth == 0 and not is_select and previous not in (b"into", b"table"):
            if word == b"values" or word == b"infile":
                return None
            is_select = word in (b"select", b"with")
            if word == b"settings":
                clauses_at = token.start()
            if word == b"format" and (name := _FORMAT_NAME.match(head, token.end())):
                at = clauses_at or token.start()
                source = f" from infile {quote(str(data_file))} ".encode()
                return head[:at] + source + head[at : name.end(1)], name.end()
        previous = word
    return None
