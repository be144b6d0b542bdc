{{ config(meta={'rebuild_by': 'event_id', 'is_volatile': true, 'is_steady': true}) }}

with

batches as (
    select landed_at
    from {{ row_counts(
        ref('browser_line'), {'landed_at': 'landed_at', 'is_streamed': 'origin_partition is not null'}
    ) }}
    where {{ is_in_grace_period('is_streamed', 'landed_at') }}
),

just_landed as (
    select event_id as key from {{ ref('browser_line') }}
    where landed_at in (select batches.landed_at from batches)
),

events as (
    {{ one_line_per_event(
        rows_with(ref('browser_line'), 'event_id', 'select key from just_landed'),
        rows_with(ref('browser_repeat'), 'event_id', 'select key from just_landed'),
    ) }}
),

recent as (
    select
        event_id,
        event_ts,
        click_id,
        first_landed_at as landed_at
    from events
    where {{ is_in_grace_period('is_streamed', 'first_landed_at') }} and click_id is not null
),

arrived as (
    select click_id from {{ rows_with(ref('click'), 'click_id', 'select click_id as key from recent') }}
)

select *
from recent
where click_id not in (select arrived.click_id from arrived)
