{{ config(materialized='view') }}

with

shared_clicks as (
    select click_id from {{ ref('device_line') }}
    where user_custom_id is not null
    group by click_id
    having min(user_custom_id) != max(user_custom_id)
),

lines as (
    select
        click_id,
        {{ person_or_null('user_custom_id') }} as person_id,
        (landed_at, ifNull(origin_partition, 0), origin_position) as place
    from {{ ref('device_line') }}
    where error_reason is null and click_id in (select shared.click_id from shared_clicks as shared)
),

-- A click's customer is the last that it names.
-- But a flat record's lines share a place, and so its event has its own.
signed as (
    select
        events.event_id,
        own.person_id
    from {{ ref('browser_line') }} as events
    inner join lines as own
        on
            (events.landed_at, ifNull(events.origin_partition, 0), events.origin_position) = own.place
            and events.click_id = own.click_id
    where events.click_id in (select shared.click_id from shared_clicks as shared)
),

sessions as (
    select * from {{ ref('visit') }}
    where not is_backend
),

events as (
    select
        own.*,
        sessions.person_id as session_person_id
    from {{ ref('event_enriched') }} as own
    asof left join sessions on own.user_id = sessions.user_id and own.event_ts >= sessions.started_at
),

owners as (
    select
        toNullable(events.event_id) as event_id,
        events.click_id as click_id,
        events.user_id as user_id,
        coalesce(
            signed.person_id,
            if(events.may_be_anonymous, null, events.signed_in_as),
            backend.person_id,
            events.session_person_id
        ) as person_id
    from events
    left any join signed on events.event_id = signed.event_id
    left any join {{ ref('backend_event') }} as backend on events.event_id = backend.event_id
    union all
    select
        null as event_id,
        clicks.click_id as click_id,
        {{ user_of(device_or_null('user_domain_id', 'user_custom_id'), 'clicks.click_id') }} as user_id,
        coalesce(
            lines.person_id,
            -- A single id may be the device's own.
            if(
                user_domain_id = {{ device_named('user_custom_id') }},
                null,
                {{ person_or_null('user_custom_id') }}
            )
        ) as person_id
    from {{ ref('click') }} as clicks
    left join lines on clicks.click_id = lines.click_id
)

select * from owners
-- A view runs with its reader's settings.
settings join_use_nulls = 1, prefer_column_name_to_alias = 1
