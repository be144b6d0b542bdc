{{ config(
    order_by=['date', 'person_id'],
    meta={'rebuild_by': 'person_id', 'is_separable': true},
) }}

with

touches as (
    select * from {{ scoped(ref('journeys'), 'person_id') }}
    where conversion_session_id is not null
)

select
    anyIf(user_id, session_id = touches.conversion_session_id) over journey as user_id,
    assumeNotNull(conversion_session_id) as conversion_session_id,
    date,
    revenue,
    session_id,
    started_at,
    channel,
    campaign,
    row_number() over journey as touch_number,
    count() over journey as touches,
    -- A journey that is Direct all the way is credited to its last touch.
    toBool(
        session_id = argMax(session_id, (channel != 'Direct', started_at, session_id)) over journey
    ) as is_last_non_direct,
    later_touches,
    touches_cut,
    person_id
from touches
window journey as (
    partition by conversion_session_id
    order by started_at, session_id
    rows between unbounded preceding and unbounded following
)
