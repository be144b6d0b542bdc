{{ config(materialized='view') }}

select
    sum(sessions) as sessions,
    sum(events) as events
from {{ ref('daily_kpi') }}
