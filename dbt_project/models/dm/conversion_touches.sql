{{ config(order_by='date', meta={'rebuild_by': 'user_id'}) }}

with

sessions as (
    select * from {{ scoped(ref('sessions'), 'user_id') }}
),

conversions as (
    select
        user_id,
        session_id,
        date,
        started_at,
        converted_at,
        revenue
    from sessions
    where is_converted
),

touches as (
    select
        conversions.user_id as user_id,
        conversions.session_id as conversion_session_id,
        conversions.date as date,
        conversions.revenue as revenue,
        sessions.session_id as session_id,
        sessions.started_at as started_at,
        sessions.channel,
        sessions.campaign,
        arrayFilter(touch -> touch.1 <= assumeNotNull(conversions.converted_at), sessions.later_touches)
            as later_touches
    from sessions
    inner join conversions on sessions.user_id = conversions.user_id
    where
        sessions.started_at <= conversions.started_at
        and sessions.started_at
        >= conversions.started_at - interval {{ var('attribution_window_days') | int }} day
)

select
    * except (later_touches),
    row_number() over journey as touch_number,
    count() over journey as touches,
    -- A journey that is Direct all the way is credited to its last touch.
    toBool(
        session_id = argMax(session_id, (channel != 'Direct', started_at)) over journey
    ) as is_last_non_direct,
    later_touches
from touches
window journey as (
    partition by conversion_session_id
    order by started_at
    rows between unbounded preceding and unbounded following
)
