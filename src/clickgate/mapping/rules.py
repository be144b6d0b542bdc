"""The rules that a mapping shares with the models, which stand once: in the package's dbt macros.

Never the user's own copy of them, since a mapping must give the same lines wherever it is loaded.
"""

from functools import cache

import jinja2

from clickgate import project
from clickgate.common.settings import database

_FILES = (
    "parsing.sql",
    "urls.sql",
    "money.sql",
    "tables.sql",
    "people.sql",
    "orders.sql",
    "business.sql",
    "privacy.sql",
)


@cache
def _macros() -> jinja2.environment.TemplateModule:
    folder = project.shipped_root() / "dbt_project/macros/definitions"
    text = "".join((folder / name).read_text("utf-8") for name in _FILES)
    return jinja2.Template(text).make_module({"shared_table": database})


def rule(macro: str, *arguments: str) -> str:
    """The macro's SQL."""
    return str(getattr(_macros(), macro)(*arguments))
