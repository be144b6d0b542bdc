{{ config(
    order_by=['cohort_week', bucket('user_id')],
    meta={
        'rebuild_by': 'user_id',
        'indexed_by': ['user_id'],
    },
) }}

with

sessions as (
    select * from {{ scoped(ref('sessions'), 'user_id', without=['person_id']) }}
)

select
    user_id,
    min(started_at) as first_seen_at,
    max(ended_at) as last_seen_at,
    count() as sessions,
    countIf(is_converted) as conversions,
    sum(revenue) as revenue,
    toLowCardinality(anyIf(channel, session_number = 1)) as first_channel,
    min(toMonday(date)) as cohort_week,
    arraySort(groupUniqArray(toMonday(date))) as active_weeks
from sessions
group by user_id
