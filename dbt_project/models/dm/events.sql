-- depends_on: {{ ref('release') }}
{{ config(
    partition_by='toYYYYMM(event_date)',
    order_by=['event_date', bucket('ifNull(session_user_id, event_id)'), 'session_user_id', 'event_ts'],
    meta={
        'rebuild_by': 'ifNull(user_id, event_id)', 'is_separable': true,
        'indexed_by': ['ifNull(user_id, event_id)', 'ifNull(session_user_id, event_id)', order_key()],
        'counted_by': [
            'event_date', 'is_bot', 'person_id is not null', 'matched_patterns',
            is_counted_event(), is_goal_of_no_crawler(),
        ],
    },
) }}

with

{{ goal_patterns() }},

{{ secret_parameters() }},

events as (
    select
        *,
        ifNull(user_id, event_id) as user_key,
        user_id is not null and not is_bot and not is_excluded as is_counted,
        {{ normal_path('path_as_sent') }} as page_url_path,
        {{ matched_patterns() }} as matched_patterns,
        toBool(hasAny(matched_patterns, goal_patterns)) as is_goal,
        hasAny(matched_patterns, conversion_patterns)
        and not {{ is_refund('event_type', 'properties') }}
        and not {{ is_cancellation('event_type') }} as is_conversion
    from {{ scoped(ref('event_enriched'), 'ifNull(user_id, event_id)') }}
),

ties as (
    select * from {{ looked_up(ref('customer_tie'), 'person_id', ref('visit')) }}
),

sessions as (
    select
        user_id as user_key,
        started_at,
        ended_at,
        session_id as own_session_id,
        coalesce(ties.same_as, visits.person_id) as own_person_id
    from {{ scoped(ref('visit'), 'user_id') }} as visits
    left any join ties on visits.person_id = ties.person_id
    where not is_backend
),

backend as (
    select
        event_id,
        session_id as joined_session_id,
        session_user_id as joined_user_id,
        coalesce(ties.same_as, sent.person_id) as joined_person_id
    from {{ scoped(ref('backend_event'), 'user_id') }} as sent
    left any join ties on sent.person_id = ties.person_id
),

orders as (
    select
        event_id,
        order_id as placed_order_id,
        revenue as order_revenue
    from {{ scoped(ref('order_record'), 'ifNull(user_id, event_id)') }}
    where event_id is not null
),

in_sessions as (
    select
        events.*,
        -- A heartbeat may come long after its session.
        if(events.event_ts <= sessions.ended_at, sessions.own_session_id, null) as own_session_id,
        if(events.event_ts <= sessions.ended_at, sessions.own_person_id, null) as own_person_id
    from events
    asof left join sessions on events.user_key = sessions.user_key and events.event_ts >= sessions.started_at
)

select
    in_sessions.event_id as event_id,
    event_ts,
    {{ reporting_date('event_ts') }} as event_date,
    {{ redacted('event_type') }} as event_type,
    click_id,
    user_id,
    {{ redacted('page_url') }} as page_url,
    {{ redacted('toLowCardinality(page_url_path)') }} as page_url_path,
    is_bot,
    is_goal,
    multiIf(
        is_conversion and (is_bot or is_excluded), {{ revenue_of('properties') }},
        order_revenue
    ) as revenue,
    {%- for name in [
        'referer_url', 'referer_host', 'referer_medium', 'utm_source', 'utm_medium', 'utm_campaign', 'utm_content',
        'browser_name', 'browser_language', 'os_name', 'device_type',
    ] %}
        {{ redacted(name) }} as {{ name }},
    {%- endfor %}
    coalesce(
        device_is_mobile,
        multiIf(device_type = 'Computer', false, device_type in ('Mobile', 'Tablet'), true, null)
    )::Nullable(Bool) as device_is_mobile,
    {{ without_addresses('geo_country') }} as geo_country,
    {{ without_addresses('geo_region_name') }} as geo_region_name,
    multiIf(is_backend, joined_session_id, is_counted, own_session_id, null) as session_id,
    {{ without_addresses('site') }} as site,
    is_excluded,
    {{ redacted('event_name') }} as event_name,
    link_source,
    link_medium,
    {{ redacted('ad_click_id') }} as ad_click_id,
    matched_patterns::Array(LowCardinality(String)) as matched_patterns,
    mapApply(
        (name, value) -> (name, {{ redacted('value') }}),
        {{ properties_named('properties', var('mart_properties')) }}
    ) as properties,
    multiIf(is_backend, joined_person_id, is_counted, own_person_id, null) as person_id,
    multiIf(is_backend, joined_user_id, is_counted and own_session_id is not null, user_id, null)
        as session_user_id,
    is_backend,
    ifNull(placed_order_id, order_id) as order_id,
    toBool(is_conversion and order_id != '' and not is_bot and not is_excluded and order_revenue is null)
        as is_repeat,
    toBool(is_conversion and not is_repeat) as is_conversion,
    if(
        {{ is_pageview('event_type') }} or {{ is_product_view('event_type') }},
        nullIf({{ redacted(property('properties', 'product_id')) }}, ''),
        null
    ) as viewed_product_id
from in_sessions
left any join backend on in_sessions.event_id = backend.event_id
left any join orders on in_sessions.event_id = orders.event_id
