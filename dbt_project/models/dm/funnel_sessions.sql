{{ config(
    order_by=['date', bucket('user_id')],
    meta={
        'rebuild_by': 'user_id', 'is_separable': true,
        'indexed_by': ['user_id'],
    },
) }}

with

events as (
    select * from {{ scoped(ref('events'), 'ifNull(session_user_id, event_id)', without=['person_id']) }}
    where session_id is not null
),

sessions as (
    select * from {{ scoped(ref('sessions'), 'user_id', without=['person_id']) }}
),

steps as (
    select
        *,
        groupArray(pattern_key) over (partition by label) as funnel_keys
    from ({{ sought_patterns() }})
    where seed = 'funnels'
),

-- Within an instant the funnel's order holds, and an event that fits few steps goes first.
hits as (
    select
        assumeNotNull(events.session_id) as session_id,
        steps.label as funnel,
        arraySort(groupArray((
            toUnixTimestamp64Micro(events.event_ts),
            steps.step,
            arrayCount(own -> has(events.matched_patterns, own), steps.funnel_keys),
            -- A page view that was sent twice has two ids, so it goes by its page.
            cityHash64(if(
                {{ is_pageview('events.event_type') }},
                ifNull(events.page_url_path, ''),
                toString(events.event_id)
            ))
        ))) as in_order
    from events
    array join events.matched_patterns as matched
    inner join steps on matched = steps.pattern_key
    group by events.session_id, steps.label
),

-- A hit is taken if its step is due, and no step was taken with its event in the last second.
progress as (
    select
        session_id,
        funnel,
        length(arrayFold(
            (taken, hit) -> if(
                hit.2 = length(taken) + 1
                and not arrayExists(before -> before.2 = hit.4 and hit.1 - before.1 <= 1000000, taken),
                arrayPushBack(taken, (hit.1, hit.4)),
                taken
            ),
            in_order,
            cast([], 'Array(Tuple(Int64, UInt64))')
        )) as steps_taken
    from hits
)

select
    sessions.session_id as session_id,
    sessions.user_id,
    sessions.date,
    toLowCardinality(progress.funnel) as funnel,
    toUInt16(progress.steps_taken) as steps_taken
from sessions
inner join progress on sessions.session_id = progress.session_id
where progress.steps_taken > 0
