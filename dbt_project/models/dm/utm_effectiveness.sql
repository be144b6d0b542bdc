{{ config(meta={'rebuild_by': 'date'}) }}

with

sessions as (
    select * from {{ scoped(ref('sessions'), 'date', without=['person_id']) }}
)

select
    date,
    channel,
    source,
    medium,
    campaign,
    geo_country,
    device_type,
    count() as sessions,
    countIf(is_bounce) as bounces,
    countIf(is_converted) as conversions,
    sum(revenue) as revenue
from sessions
group by date, channel, source, medium, campaign, geo_country, device_type
