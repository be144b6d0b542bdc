{{ config(meta={'rebuild_by': 'date'}) }}

with

sessions as (
    select * from {{ scoped(ref('sessions'), 'date', without=['person_id']) }}
)

select
    date,
    uniqExact(user_id) as users,
    uniqExactIf(user_id, is_new_user) as new_users,
    users - new_users as returning_users,
    count() as sessions,
    sum(events) as events,
    sum(pageviews) as pageviews,
    countIf(is_bounce) as bounces,
    countIf(is_converted) as conversions,
    sum(revenue) as revenue
from sessions
group by date
