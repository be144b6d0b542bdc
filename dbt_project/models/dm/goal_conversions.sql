{{ config(
    order_by=['date', 'user_id'],
    meta={'rebuild_by': 'user_id', 'is_separable': true},
) }}

with

goals as (
    select * from ({{ sought_patterns() }})
    where seed = 'goals'
),

met as (
    select
        assumeNotNull(events.session_id) as session_id,
        goals.label as goal,
        max(goals.is_conversion) as is_conversion,
        min(events.event_ts) as met_at
    from {{ scoped(ref('events'), 'ifNull(session_user_id, event_id)') }} as events
    array join events.matched_patterns as matched
    inner join goals on matched = goals.pattern_key
    where
        events.is_goal and events.session_id is not null
        and (events.is_conversion or not goals.is_conversion)
    group by events.session_id, goals.label
)

select
    sessions.date,
    toLowCardinality(met.goal) as goal,
    sessions.session_id as session_id,
    sessions.user_id,
    sessions.person_id,
    toBool(met.is_conversion) as is_conversion,
    met.met_at
from {{ scoped(ref('sessions'), 'user_id') }} as sessions
inner join met on sessions.session_id = met.session_id
