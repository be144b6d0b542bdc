{% set click = 'ifNull(click_id, event_id)' %}
{{ config(
    order_by=[shard(click), 'toDate(event_ts)', bucket(click), click],
    meta={
        'rebuild_by': 'event_id', 'is_separable': true, 'keeps_inserts': true,
        'indexed_by': ['event_id', click, 'browser_user_agent'],
        'counted_by': [
            'landed_at', reporting_date('event_ts'), 'notEmpty(ods_parse_errors)',
            "has(ods_parse_errors, 'location_not_found')",
        ],
    },
) }}

with

held_back as (
    select event_id from {{ scoped(ref('event_waiting'), 'event_id') }}
    union all
    select event_id from {{ scoped(ref('event_quarantine'), 'event_id') }}
),

{% for stream in ('browser', 'location') %}
    {{ stream }}_events as (
        {{ one_line_per_event(
            scoped(ref(stream ~ '_line'), 'event_id'), scoped(ref(stream ~ '_repeat'), 'event_id')
        ) }}
    ),
{% endfor %}

browser as (
    select * from browser_events
    where event_id not in (select held_back.event_id from held_back)
)

select
    browser.event_id as event_id,
    browser.event_ts,
    browser.event_type,
    browser.click_id,
    browser.browser_name,
    browser.browser_user_agent,
    browser.browser_language,
    browser.properties,
    location.page_url,
    location.page_url_path,
    location.referer_url,
    location.referer_medium,
    location.utm_source,
    location.utm_medium,
    location.utm_campaign,
    location.utm_content,
    browser.first_landed_at as landed_at,
    browser.is_streamed as is_streamed,
    assumeNotNull(greatest(browser.landed_at, location.landed_at)) as dds_update_ts,
    arrayConcat(
        browser.parse_errors,
        location.parse_errors,
        {{ error_codes({'location_not_found': 'location.event_id is null'}) }}
    )::Array(LowCardinality(String)) as ods_parse_errors,
    browser.event_name,
    browser.is_server
from browser
left any join location_events as location on browser.event_id = location.event_id
