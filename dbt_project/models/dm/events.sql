-- depends_on: {{ ref('release') }}
{{ config(
    partition_by='toYYYYMM(event_date)',
    order_by=['user_id', 'event_ts'],
    meta={'rebuild_by': 'ifNull(user_id, event_id)', 'is_separable': true},
) }}

with

sought as (
    {{ sought_patterns() }}
),

({{ pattern_regexes('sought', 'page') }}) as page_patterns,
({{ pattern_regexes('sought', 'event_type') }}) as type_patterns,

goals as (
    select * from sought
    where seed = 'goals'
),

events as (
    select
        *,
        ifNull(user_id, event_id) as user_key,
        user_id is not null and not is_bot and not is_excluded as is_counted,
        {{ normal_path('path_as_sent') }} as page_url_path,
        {{ fitting_patterns('page_patterns', ['page_url_path', 'path_as_sent']) }} as by_page,
        {{ fitting_patterns('type_patterns', ['event_type', 'event_name']) }} as by_type,
        arraySort(arrayDistinct(
            arrayConcat(if({{ is_pageview('event_type') }}, by_page, []), by_type)
        )) as matched_patterns,
        toBool(hasAny(matched_patterns, (select groupArray(goals.pattern_key) from goals))) as is_goal
    from {{ scoped(ref('event_enriched'), 'ifNull(user_id, event_id)') }}
),

session_starts as (
    select
        user_key,
        event_ts as started_at,
        event_id as session_id
    from events
    where is_counted
    window by_user as (partition by user_key order by event_ts, event_id rows unbounded preceding)
    qualify
        row_number() over by_user = 1
        or {{ starts_session('event_ts', 'lagInFrame(event_ts) over by_user') }}
)

select
    event_id,
    event_ts,
    {{ reporting_date('event_ts') }} as event_date,
    event_type,
    click_id,
    user_id,
    page_url,
    toLowCardinality(page_url_path) as page_url_path,
    is_bot,
    is_goal,
    if(is_goal, {{ revenue_of('properties') }}, null) as revenue,
    referer_url,
    referer_host,
    referer_medium,
    utm_source,
    utm_medium,
    utm_campaign,
    utm_content,
    browser_name,
    browser_language,
    os_name,
    device_type,
    coalesce(
        device_is_mobile,
        multiIf(device_type = 'Computer', false, device_type in ('Mobile', 'Tablet'), true, null)
    )::Nullable(Bool) as device_is_mobile,
    geo_country,
    geo_region_name,
    if(is_counted, session_starts.session_id, null) as session_id,
    site,
    is_excluded,
    event_name,
    link_source,
    link_medium,
    ad_click_id,
    matched_patterns::Array(LowCardinality(String)) as matched_patterns,
    {{ properties_named('properties', var('mart_properties', [])) }} as properties
from events
asof left join session_starts
    on events.user_key = session_starts.user_key and events.event_ts >= session_starts.started_at
