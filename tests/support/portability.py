"""What ClickHouse Cloud and replicated tables refuse, or carry out on one replica only."""

import re

from tests.support.lines import Batch, uid

_NOISE = re.compile(r"'(\\.|[^'\\])*'|/\*.*?\*/|--[^\n]*", re.DOTALL)
_KINDS = ("PARTITION", "SETTING", "COMMENT", "DELETE|UPDATE|MATERIALIZE", "")


def live_a_life(warehouse, folder, **environment):
    """Loads, builds, publishes, rolls back and erases, in a small project that is made erasable."""

    def countries():
        return sorted(name for (name,) in warehouse.rows("select geo_country from dm.sessions"))

    first = Batch().visit("a").visit("b").geo("a", geo_country="DE").geo("b", geo_country="IT")
    warehouse.run("load", first.write(folder), **environment)
    warehouse.run("build", **environment)
    warehouse.run("load", Batch().geo("a", geo_country="FR").write(folder), **environment)
    warehouse.run("build", "--no-publish", **environment)
    assert countries() == ["DE", "IT"]
    warehouse.run("publish", **environment)
    assert countries() == ["FR", "IT"]
    warehouse.run("rollback", **environment)
    assert countries() == ["DE", "IT"]
    warehouse.run("erase", "--user", uid("user b"), "--yes", **environment)
    assert countries() == ["DE"]


def faults(client, statement, is_cluster=False):
    words = " ".join(_NOISE.sub(" ", statement).lower().split())
    if re.match(r"(rename|exchange) .*,", words):
        yield "several pairs"
    if " clone as " in words:
        yield "clone as"
    if words.startswith("alter "):
        tree = client.raw_query(f"explain ast {statement}").decode()
        kinds = {
            next(kind for kind in _KINDS if re.search(kind, command))
            for command in re.findall(r"AlterCommand (\w+)", tree)
        }
        if len(kinds) != 1:
            yield "mixed kinds"
        if is_cluster and "SETTING" in kinds and " on cluster " not in words:
            yield "a setting on one replica"


def assert_portable(client, statements, is_cluster=False):
    verbs = {_NOISE.sub(" ", text).split()[0].lower() for text in statements}
    assert verbs >= {"rename", "exchange", "alter", "create"}
    found = {fault: text for text in statements for fault in faults(client, text, is_cluster)}
    assert found == {}
