{{ config(meta={'rebuild_by': 'date', 'is_separable': true}) }}

with

sessions as (
    select * from {{ scoped(ref('sessions'), 'date', without=['person_id']) }}
),

progress as (
    select * from {{ scoped(ref('funnel_sessions'), 'date') }}
),

steps as (
    select
        trimBoth(funnel) as funnel,
        toUInt16(trimBoth(step)) as step,
        trimBoth(step_name) as step_name
    from {{ ref('funnels') }}
)

select
    sessions.date as date,
    steps.funnel as funnel,
    steps.step,
    steps.step_name,
    sessions.geo_country,
    sessions.device_type,
    sessions.channel,
    countIf(ifNull(progress.steps_taken, 0) >= steps.step) as sessions
from sessions
cross join steps
left any join progress on sessions.session_id = progress.session_id and steps.funnel = progress.funnel
group by all
