"""tests/small_project: a few models on the shipped settings and macros, to test the machinery on."""

import json
import re
import shutil
from collections import Counter

import yaml

from tests.support.lines import ORPHAN_CLICK
from tests.support.warehouse import ROOT

SHIPPED = ROOT / "dbt_project"
INSERT_ORPHAN = (
    "insert into dds.event (event_id, click_id, event_ts) "
    f"values ('aaaaaaaa-aaaa-aaaa-aaaa-aaaaaaaaaaaa', '{ORPHAN_CLICK}', '2025-01-01 10:00:00')"
)


def write_small_project(folder):
    """It takes the place of any dbt project in that folder."""
    project = folder / "dbt_project"
    shutil.rmtree(project, ignore_errors=True)
    shutil.copytree(ROOT / "tests/small_project", project)
    shutil.copytree(ROOT / "profiles", folder / "profiles", dirs_exist_ok=True)
    shutil.copytree(SHIPPED / "macros", project / "macros")
    for name in ("dbt_project.yml", "packages.yml"):
        shutil.copy(SHIPPED / name, project)
    set_vars(folder, small_table_rows=0)

    # Without their checks, and without the descriptions, which need the shipped doc blocks.
    sources = yaml.safe_load((SHIPPED / "models/stg/sources.yml").read_text())["sources"]
    for source in sources:
        source["tables"] = [
            {key: table[key] for key in ("name", "config") if key in table}
            for table in source["tables"]
        ]
    (project / "models/sources.yml").write_text(yaml.safe_dump({"sources": sources}))
    return folder


def set_vars(folder, **values):
    file = folder / "dbt_project/dbt_project.yml"
    text = file.read_text()
    for name, value in values.items():
        text, found = re.subn(rf"(?m)^  {name}: .*", f"  {name}: {json.dumps(value)}", text)
        assert found == 1, name
    file.write_text(text)


def add_shipped(folder, *names):
    """The SQL of those shipped models or tests, in place of any of the same name."""
    for name in names:
        (file,) = (f for top in ("models", "tests") for f in (SHIPPED / top).rglob(f"{name}.sql"))
        copy = folder / "dbt_project" / file.relative_to(SHIPPED)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, copy)


def make_erasable(folder):
    """With the two views that `erase` asks. A click is its device line's customer's."""
    add_shipped(folder, "device_line")
    person = "if(user_custom_id is null, null, {{ person_of('user_custom_id') }})"
    views = {
        "known_as": f"""
            select entry.1 as kind, assumeNotNull(entry.2) as id, {person} as person_id, person_id as untied_id
            from {{{{ ref('device_line') }}}}
            array join [('customer', lower(user_custom_id)), ('device', toString(user_domain_id))] as entry
            where user_custom_id is not null""",
        "event_owner": f"""
            select event_id, click_id, user_domain_id as user_id, {person} as person_id
            from {{{{ ref('device_line') }}}} as lines
            left join {{{{ ref('event') }}}} as events using (click_id)""",
    }
    for name, query in views.items():
        config = "{{ config(materialized='view') }}"
        (folder / f"dbt_project/models/dds/{name}.sql").write_text(config + query)
    shutil.copy(SHIPPED / "seeds/ignored_ids.csv", folder / "dbt_project/seeds")
    return folder


def assert_small_marts_are_right(warehouse, folders):
    """Against the files, of which the later have the newer lines."""

    def newest(stream, key):
        files = [f for folder in folders for f in sorted(folder.rglob(f"{stream}_events.jsonl"))]
        records = [json.loads(line) for file in files for line in file.read_text().splitlines()]
        return {record[key]: record for record in records}

    places, days = newest("geo", "click_id"), {}
    for event in newest("browser", "event_id").values():
        days.setdefault(event["click_id"], []).append(event["event_timestamp"][:10])
    sessions = [
        (click, min(own), len(own), places[click]["geo_country"]) for click, own in days.items()
    ]
    shown = "select toString(session_id), toString(date), events, geo_country from dm.sessions"
    assert sorted(warehouse.rows(shown)) == sorted(sessions)
    daily = warehouse.rows("select toString(date), sessions from dm.daily_kpi order by date")
    assert daily == sorted(Counter(map(min, days.values())).items())
    assert warehouse.rows("from dm.totals select *") == [(len(days), sum(map(len, days.values())))]
