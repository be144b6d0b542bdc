-- depends_on: {{ ref('release') }}
{{ config(
    partition_by='toYYYYMM(event_date)',
    order_by=['user_id', 'event_ts'],
    meta={'rebuild_by': 'ifNull(click_id, event_id)'},
) }}

with

events as (
    select
        *,
        {{ meets_goal('page_url_path', 'event_type') }}::Bool as is_goal,
        {{ host_of('referer_url') }} as referer_host
    from {{ scoped(ref('event'), 'ifNull(click_id, event_id)') }}
),

clicks as (
    select * from {{ scoped(ref('click'), 'click_id') }}
)

select
    events.event_id,
    events.event_ts,
    {{ reporting_date('events.event_ts') }} as event_date,
    events.event_type,
    events.click_id as click_id,
    {{ user_of('clicks.user_domain_id', 'events.click_id') }} as user_id,
    events.page_url,
    events.page_url_path,
    {{ is_bot('events.browser_user_agent') }}::Bool as is_bot,
    events.is_goal,
    if(events.is_goal, {{ revenue_of('events.properties') }}, null) as revenue,
    events.referer_url,
    -- The site itself is not a source of traffic.
    toLowCardinality(
        nullIf(nullIf(events.referer_host, ''), {{ host_of('events.page_url') }})
    ) as referer_host,
    events.referer_medium,
    events.utm_source,
    events.utm_medium,
    events.utm_campaign,
    events.utm_content,
    events.browser_name,
    events.browser_language,
    clicks.os_name,
    clicks.device_type,
    clicks.device_is_mobile,
    clicks.geo_country,
    clicks.geo_region_name
from events
left any join clicks on events.click_id = clicks.click_id
