{{ config(meta={'rebuild_by': 'event_id', 'is_volatile': true, 'is_steady': true}) }}

with

accepted as (
    select
        toUUID(splitByChar('/', row_key)[1]) as event_id,
        toUUID(splitByChar('/', row_key)[2]) as click_id
    from {{ source('dq', 'accepted_rows') }}
    where check_name = 'orphan_events'
),

events as (
    {{ one_line_per_event(
        rows_with(ref('browser_line'), 'event_id', 'select event_id as key from accepted'),
        rows_with(ref('browser_repeat'), 'event_id', 'select event_id as key from accepted'),
    ) }}
),

arrived as (
    select click_id from {{ rows_with(ref('click'), 'click_id', 'select click_id as key from accepted') }}
)

select
    event_id,
    event_ts,
    event_type,
    click_id,
    origin,
    origin_position,
    first_landed_at as landed_at
from events
where
    (event_id, click_id) in (select (accepted.event_id, accepted.click_id) from accepted)
    and click_id not in (select arrived.click_id from arrived)
