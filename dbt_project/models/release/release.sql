-- dbt skips what descends from all that a red test reads, so a red gate up to here stops the marts.
-- depends_on: {{ ref('event_enriched') }} {{ ref('goals') }} {{ ref('funnels') }}
-- depends_on: {{ ref('channel_rules') }} {{ ref('source_categories') }} {{ ref('ga4_sources') }}
-- depends_on: {{ ref('backend_event') }} {{ ref('refund') }} {{ ref('customer') }}
-- depends_on: {{ ref('table_row_errors') }}
{{ config(materialized='view', alias='pending_release') }}

{% set tables = [
    ('stg', 'browser_raw', 'browser_line', 'error_reason is not null'),
    ('stg', 'location_raw', 'location_line', 'error_reason is not null'),
    ('stg', 'device_raw', 'device_line', 'error_reason is not null'),
    ('stg', 'geo_raw', 'geo_line', 'error_reason is not null'),
    ('stg', 'table_raw', 'table_line', 'error_reason is not null'),
    ('ods', 'table_row', 'table_row', 'is_contradicted'),
    ('ods', 'table_row_errors', 'table_row_errors', 'true'),
] %}
{% for name in ['browser_event', 'location_event', 'device_by_click', 'geo_by_click'] %}
    {% do tables.append(('ods', name, name, 'notEmpty(parse_errors)')) %}
    {% do tables.append(('ods', name ~ '_errors', name ~ '_errors', 'true')) %}
{% endfor %}
{% for name in ['click', 'event'] %}
    {% do tables.append(('dds', name, name, 'notEmpty(ods_parse_errors)')) %}
{% endfor %}
{% for name in ['event_waiting', 'event_quarantine'] %}
    {% do tables.append(('dds', name, name, 'true')) %}
{% endfor %}

with

counts as (
    {% for layer, table_name, model_name, has_errors in tables %}
        select
            '{{ layer }}' as layer,
            '{{ table_name }}' as table_name,
            map('total_rows', count(), 'rows_with_errors', countIf({{ has_errors }})) as figures
        from {{ ref(model_name) }}
        union all
    {% endfor %}
    select
        'dds' as layer,
        'event_without_click' as table_name,
        map('orphan_events', ifNull(sum(total_rows), 0)) as figures
    from system.tables
    where database = '{{ this.schema }}' and name = 'orphan_events'
)

select
    released_at,
    run_id,
    versions,
    figures
from {{ source('dq', 'release') }}
union all
select
    now64(6, 'UTC') as released_at,
    '' as run_id,
    '' as versions,
    groupArray((layer, table_name, check_name, check_value)) as figures
from counts
array join mapKeys(counts.figures) as check_name, mapValues(counts.figures) as check_value
