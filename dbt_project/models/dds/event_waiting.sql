{{ config(meta={'rebuild_by': 'event_id', 'is_volatile': true}) }}

with

recent as (
    select
        event_id,
        event_ts,
        click_id,
        first_landed_at as landed_at
    from {{ ref('browser_event') }}
    where {{ is_in_grace_period('is_streamed', 'first_landed_at') }} and click_id is not null
),

arrived as (
    select click_id
    from {{ ref('click') }}
    where click_id in (select recent.click_id from recent)
)

select *
from recent
where click_id not in (select arrived.click_id from arrived)
