{{ config(meta={'rebuild_by': 'event_id', 'is_volatile': true}) }}

with

accepted as (
    select
        toUUID(splitByChar('/', row_key)[1]) as event_id,
        toUUID(splitByChar('/', row_key)[2]) as click_id
    from {{ source('dq', 'accepted_rows') }}
    where check_name = 'orphan_events'
),

arrived as (
    select click_id
    from {{ ref('click') }}
    where click_id in (select accepted.click_id from accepted)
)

select
    event_id,
    event_ts,
    event_type,
    click_id,
    origin,
    origin_position,
    first_landed_at as landed_at
from {{ ref('browser_event') }}
where
    event_id in (select accepted.event_id from accepted)
    and (event_id, click_id) in (select (accepted.event_id, accepted.click_id) from accepted)
    and click_id not in (select arrived.click_id from arrived)
