"""Reading the dashboard's files, and joining them with users' edits. Neither needs Superset."""

import pytest

from clickgate.services.in_superset.files import BadFile, read_folder
from clickgate.services.in_superset.merging import merge, tidy
from tests.support.warehouse import ROOT


def metrics(**expressions):
    return {"metrics": [{"metric_name": n, "expression": sql} for n, sql in expressions.items()]}


def test_both_changes_are_kept_and_the_users_wins_where_they_meet():
    before = metrics(both="1", theirs="1", ours="1", they_drop="1", we_drop="1")
    own = metrics(both="own", theirs="own", ours="1", we_drop="1", they_add="own")
    new = metrics(both="new", theirs="1", ours="new", they_drop="new", we_add="new")

    assert merge(before, own, new) == metrics(
        both="own", theirs="own", ours="new", we_add="new", they_add="own"
    )


def test_a_chart_that_both_have_moved_is_placed_once():
    def layout(**rows):
        chart = {"type": "CHART", "meta": {"uuid": "u", "chartId": 1}}
        parts = {name: {"type": "ROW", "children": list(row)} for name, row in rows.items()}
        return {"position": parts | {"c": chart, "ROOT_ID": {"type": "ROOT", "children": [*rows]}}}

    merged = merge(layout(x="c", y="", z=""), layout(x="", y="c", z=""), layout(x="", y="", z="c"))

    parts = tidy(merged, {"u": 1})["position"]
    assert [parts[row]["children"] for row in "xyz"] == [[], ["c"], []]


def test_the_prefix_reaches_each_table_of_the_shipped_datasets(monkeypatch):
    monkeypatch.setenv("CLICKGATE_DB_PREFIX", "shop_")
    assets = [asset for (asset,) in read_folder(ROOT / "dashboards/clickgate").values()]
    datasets = [asset for asset in assets if "table_name" in asset]

    assert {dataset["schema"] for dataset in datasets} == {"shop_dm", "shop_dq", "shop_ods"}
    sql = " ".join(dataset.get("sql") or "" for dataset in datasets)
    assert sql.count("dm.") == sql.count("shop_dm.") > 0


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"slice_name: [", "not YAML"),
        (b"slice_name: caf\xe9", "UTF-8"),
        (b"slice_name: x", "no uuid"),
    ],
)
def test_a_bad_file_is_named(tmp_path, content, cause):
    (tmp_path / "own.yaml").write_bytes(content)

    with pytest.raises(BadFile, match=f"own.yaml .*{cause}"):
        read_folder(tmp_path)
