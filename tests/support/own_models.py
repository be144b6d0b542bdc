"""Models that a dbt user adds to the small project, with dbt's own materializations alone."""

STOCK_MODELS = {
    "models/dm/own_table.sql": """
        {{ config(materialized='table', engine='ReplacingMergeTree()', order_by='date',
                  ttl='date + interval 50 year') }}
        select date, count() as sessions from {{ ref('sessions') }} group by date""",
    "models/dm/own_view.sql": """
        {{ config(materialized='view') }}
        select sum(sessions) as sessions from {{ ref('own_table') }}""",
    "models/dm/own_incremental.sql": """
        {{ config(materialized='incremental', unique_key='event_id', order_by='event_id') }}
        select event_id, landed_at from {{ ref('event') }}
        {% if is_incremental() %} where event_id not in (select event_id from {{ this }}) {% endif %}""",
    "snapshots/own_snapshot.sql": """
        {% snapshot own_snapshot %}
        {{ config(schema='dm', unique_key='id', strategy='check', check_cols=['events']) }}
        select 1 as id, count() as events from {{ ref('event') }}
        {% endsnapshot %}""",
    "models/dm/own_contract.sql": "select count() as sessions from {{ ref('sessions') }}",
    "models/dm/own_contract.yml": """
models:
  - name: own_contract
    config: { contract: { enforced: true }, order_by: sessions }
    columns: [{ name: sessions, data_type: UInt64 }]""",
    "models/dds/own_window.sql": """
        {{ config(materialized='view') }} select event_id from {{ ref('event') }}""",
    "models/dm/own_view_on_dds.sql": """
        {{ config(materialized='view') }} select count() as events from {{ ref('own_window') }}""",
    "models/dm/own_from_dds.sql": "select count() as events from {{ ref('own_window') }}",
}


def add_files(project, files):
    for name, text in files.items():
        file = project / "dbt_project" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    return {"CLICKGATE_PROJECT": project}


def assert_stock_models_are_right(warehouse, events_at_each_release):
    events, sessions = (
        warehouse.value("select events from dm.totals"),
        warehouse.count("dm.sessions"),
    )
    assert events == events_at_each_release[-1]
    for mart in ("own_table", "own_view", "own_contract"):
        assert warehouse.value(f"select sum(sessions) from dm.{mart}") == sessions, mart
    for mart in ("own_view_on_dds", "own_from_dds"):
        assert warehouse.value(f"select events from dm.{mart}") == events, mart
    assert warehouse.count("dm.own_incremental") == events
    history = warehouse.rows("select events, dbt_valid_to is null from dm.own_snapshot order by 1")
    assert history == [(count, count == events) for count in events_at_each_release]
