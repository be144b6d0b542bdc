{{ config(meta={'rebuild_by': 'date'}) }}

with

sessions as (
    select * from {{ scoped(ref('sessions'), 'date', without=['person_id']) }}
)

select
    date,
    geo_country,
    device_type,
    browser_name,
    channel,
    uniqExact(user_id) as users,
    count() as sessions,
    sum(events) as events,
    sum(pageviews) as pageviews,
    countIf(is_bounce) as bounces,
    countIf(is_converted) as conversions,
    sum(revenue) as revenue
from sessions
group by date, geo_country, device_type, browser_name, channel
