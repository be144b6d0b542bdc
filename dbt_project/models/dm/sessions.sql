{{ config(
    partition_by='toYYYYMM(date)',
    order_by=['date', bucket('user_id'), 'user_id'],
    meta={
        'rebuild_by': 'user_id', 'is_separable': true,
        'indexed_by': ['user_id', 'person_id', 'session_id'],
        'counted_by': [
            'date', 'events',
            "channel in ('Direct', 'Unassigned')", "ifNull(lower(device_type), 'unknown') = 'unknown'",
        ],
    },
) }}

{% set from_landing = [
    'referer_host', 'utm_source', 'utm_medium', 'utm_campaign', 'utm_content',
    'browser_name', 'os_name', 'device_type', 'geo_country',
] %}

with

events as (
    select
        *,
        {{ is_pageview('event_type') }} as is_pageview,
        {{ traffic_source() }} as source,
        {{ traffic_medium() }} as medium,
        {{ traffic_campaign() }} as campaign
    from {{ scoped(ref('events'), 'ifNull(session_user_id, event_id)') }}
    where session_id is not null
),

totals as (
    select
        assumeNotNull(session_id) as session_id,
        assumeNotNull(any(session_user_id)) as user_id,
        assumeNotNull(any(person_id)) as person_id,
        argMin(event_id, (not is_pageview, is_backend, event_ts, event_id)) as landing_id,
        min(event_date) as date,
        min(event_ts) as started_at,
        max(event_ts) as ended_at,
        count() as events,
        countIf(is_pageview) as pageviews,
        max(is_conversion) as is_converted,
        coalesce(minOrNullIf(event_ts, revenue > 0), minOrNullIf(event_ts, is_conversion)) as converted_at,
        ifNull(sum(revenue), 0) as revenue,
        arraySort(groupArray(
            (event_ts, event_id, ifNull(page_url_path, ''), ifNull(event_type, ''), is_pageview)
        )) as trail,
        arraySort(groupArrayIf(
            (event_ts, event_id, source::String, medium::String, campaign::String, ifNull(ad_click_id, '')),
            is_pageview and coalesce(utm_source, utm_medium, utm_campaign, link_medium) is not null
        )) as tagged_views
    from events
    group by events.session_id
),

landings as (
    select
        event_id,
        page_url_path,
        site,
        source,
        medium,
        campaign,
        {{ from_landing | join(', ') }}
    from events
),

sessions as (
    select
        *,
        dateDiff('microsecond', started_at, ended_at) / 1e6 as duration_s,
        trail.3 as pages,
        trail.4 as event_types,
        arrayFilter((page, is_viewed) -> is_viewed, trail.3, trail.5) as viewed_pages,
        {{ further_touches('tagged_views', 'source', 'medium', 'campaign') }} as later_touches
    from landings
    inner join totals on landings.event_id = totals.landing_id
),

channels as (
    {{ channels_of('(select distinct source, medium, campaign from events)') }}
)

select
    session_id,
    user_id,
    toUInt32(row_number() over by_user) as session_number,
    date,
    started_at,
    ended_at,
    duration_s,
    events,
    pageviews,
    toLowCardinality(page_url_path) as entry_page,
    toLowCardinality(nullIf(pages[-1], '')) as exit_page,
    toBool(events = 1) as is_bounce,
    toBool(is_converted) as is_converted,
    toBool(date = min(date) over by_user) as is_new_user,
    revenue,
    toLowCardinality(assumeNotNull(channels.channel)) as channel,
    toLowCardinality(sessions.source) as source,
    toLowCardinality(sessions.medium) as medium,
    toLowCardinality(sessions.campaign) as campaign,
    {%- for column in from_landing %}
        toLowCardinality({{ column }}) as {{ column }},
    {%- endfor %}
    pages::Array(LowCardinality(String)) as pages,
    event_types::Array(LowCardinality(String)) as event_types,
    toLowCardinality(site) as site,
    toBool({{ is_engaged('duration_s', 'is_converted', 'pageviews') }}) as is_engaged,
    converted_at,
    later_touches,
    person_id,
    toLowCardinality(assumeNotNull(channels.channel_rule)) as channel_rule,
    viewed_pages::Array(LowCardinality(String)) as viewed_pages
from sessions
left any join channels
    on
        sessions.source = channels.source
        and sessions.medium = channels.medium
        and sessions.campaign = channels.campaign
window by_user as (partition by user_id order by started_at rows unbounded preceding)
