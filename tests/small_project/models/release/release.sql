-- depends_on: {{ ref('event') }} {{ ref('geo_line') }} {{ ref('goals') }}
{{ config(materialized='view', alias='pending_release', meta={'is_steady': true}) }}

select
    '' as run_id,
    [('dds', 'event', 'total_rows', toUInt64(count()))] as figures
from {{ ref('event') }}
