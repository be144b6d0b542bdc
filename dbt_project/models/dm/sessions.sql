{{ config(
    partition_by='toYYYYMM(date)',
    order_by=['date', 'user_id'],
    meta={'rebuild_by': 'user_id'},
) }}

{% set from_first_event = [
    'referer_host', 'utm_source', 'utm_medium', 'utm_campaign', 'utm_content',
    'browser_name', 'os_name', 'device_type', 'geo_country',
] %}

with

human_events as (
    select * from {{ scoped(ref('events'), 'user_id') }}
    where user_id is not null and not is_bot
),

in_order as (
    select
        *,
        row_number() over by_user as event_number,
        event_number = 1
        or {{ starts_session('event_ts', 'lagInFrame(event_ts) over by_user') }} as is_first
    from human_events
    window by_user as (partition by user_id order by event_ts, event_id rows unbounded preceding)
),

numbered as (
    select
        *,
        sum(is_first) over by_user as session_number,
        min(event_date) over by_user as first_seen_date
    from in_order
    window by_user as (partition by user_id order by event_ts, event_id rows unbounded preceding)
),

sessions as (
    select
        assumeNotNull(user_id) as user_id,
        session_number,
        anyIf(event_id, is_first) as session_id,
        min(event_date) as date,
        min(event_ts) as started_at,
        max(event_ts) as ended_at,
        any(first_seen_date) as first_seen_date,
        count() as events,
        countIf({{ is_pageview('event_type') }}) as pageviews,
        max(is_goal) as is_converted,
        ifNull(sum(revenue), 0) as revenue,
        {%- for column in from_first_event %}
            anyIf({{ column }}, is_first) as {{ column }},
        {%- endfor %}
        groupArray(event_number) as event_numbers,
        arraySort((_, n) -> n, groupArray(ifNull(page_url_path, '')), event_numbers) as pages,
        arraySort((_, n) -> n, groupArray(ifNull(event_type, '')), event_numbers) as event_types
    from numbered
    group by numbered.user_id, session_number
),

sourced as (
    select
        *,
        {{ traffic_source() }} as source,
        {{ traffic_medium() }} as medium,
        ifNull(utm_campaign, '(not set)') as campaign
    from sessions
),

tags as (
    select distinct
        utm_source,
        utm_medium,
        utm_campaign,
        referer_host
    from human_events
),

touches as (
    select distinct
        {{ traffic_source() }} as source,
        {{ traffic_medium() }} as medium,
        ifNull(utm_campaign, '(not set)') as campaign
    from tags
),

channels as (
    {{ channels_of('touches') }}
)

select
    session_id,
    user_id,
    toUInt32(session_number) as session_number,
    date,
    started_at,
    ended_at,
    dateDiff('microsecond', started_at, ended_at) / 1e6 as duration_s,
    events,
    pageviews,
    toLowCardinality(nullIf(pages[1], '')) as entry_page,
    toLowCardinality(nullIf(pages[-1], '')) as exit_page,
    toBool(events = 1) as is_bounce,
    toBool(is_converted) as is_converted,
    toBool(date = first_seen_date) as is_new_user,
    revenue,
    toLowCardinality(assumeNotNull(channels.channel)) as channel,
    toLowCardinality(sourced.source) as source,
    toLowCardinality(sourced.medium) as medium,
    toLowCardinality(sourced.campaign) as campaign,
    {%- for column in from_first_event %}
        toLowCardinality({{ column }}) as {{ column }},
    {%- endfor %}
    pages::Array(LowCardinality(String)) as pages,
    event_types::Array(LowCardinality(String)) as event_types
from sourced
left any join channels
    on
        sourced.source = channels.source
        and sourced.medium = channels.medium
        and sourced.campaign = channels.campaign
