-- A view, because newer data moves the segment of users who did nothing.
{{ config(materialized='view') }}

with

totals as (
    select * from {{ ref('user_totals') }}
)

select
    user_id,
    first_seen_at,
    last_seen_at,
    sessions,
    conversions,
    revenue,
    first_channel,
    multiIf(
        last_seen_at
        < (select max(newest.last_seen_at) from totals as newest)
        - interval {{ var('lapsed_after_days') | int }} day,
        'lapsed',
        conversions > 0, 'buyer',
        sessions > 1, 'returning',
        'new'
    ) as segment
from totals
