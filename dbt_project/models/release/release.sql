-- dbt skips what descends from all that a red test reads, so a red gate up to here stops the marts.
-- depends_on: {{ ref('event_enriched') }} {{ ref('goals') }} {{ ref('funnels') }}
-- depends_on: {{ ref('channel_rules') }} {{ ref('source_categories') }} {{ ref('ga4_sources') }}
-- depends_on: {{ ref('backend_event') }} {{ ref('refund') }} {{ ref('customer') }} {{ ref('customer_tie') }}
-- depends_on: {{ ref('spend_row') }} {{ ref('source_aliases') }} {{ ref('redacted_parameters') }}
-- depends_on: {{ ref('table_row_errors') }} {{ ref('browser_event') }} {{ ref('location_event') }}
{{ config(materialized='view', alias='pending_release', meta={'is_steady': true}) }}

{% set tables = [('ods', 'table_row', 'table_row', 'is_contradicted')] %}
{% for stream in ['browser', 'location', 'device', 'geo', 'table'] %}
    {% do tables.append(('stg', stream ~ '_raw', stream ~ '_line', 'error_reason is not null')) %}
{% endfor %}
{% for name in ['device_by_click', 'geo_by_click'] %}
    {% do tables.append(('ods', name, name, 'notEmpty(parse_errors)')) %}
{% endfor %}
{% for name in ['browser_event', 'location_event', 'device_by_click', 'geo_by_click', 'table_row'] %}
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
            toUInt64(sum(row_count)) as total_rows,
            toUInt64(sumIf(row_count, has_errors)) as rows_with_errors
        from {{ row_counts(ref(model_name), {'has_errors': has_errors}) }}
        union all
    {% endfor %}
    {% for stream in ['browser', 'location'] %}
        select
            'ods' as layer,
            '{{ stream }}_event' as table_name,
            toUInt64(events) as total_rows,
            toUInt64(with_errors) as rows_with_errors
        from ({{ event_counts(ref(stream ~ '_line'), ref(stream ~ '_repeat')) }})
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

named as (
    select
        layer,
        table_name,
        map('total_rows', total_rows, 'rows_with_errors', rows_with_errors) as figures
    from counts
    union all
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
from named
array join mapKeys(named.figures) as check_name, mapValues(named.figures) as check_value
