{{ config(meta={'rebuild_by': 'date'}) }}

with

sessions as (
    select * from {{ scoped(ref('sessions'), 'date') }}
),

-- A session is spelled as a line per event, and "steps 1 to n, in order" as a regex over the lines.
steps as (
    select
        trimBoth(funnel) as funnel,
        toUInt16(trimBoth(step)) as step,
        trimBoth(step_name) as step_name,
        {{ pattern_regex('pattern', '[^\\\\x1e\\\\x1f]*') }} as regex,
        if(
            trimBoth(match_on) = 'page',
            '\\x1f' || regex || '\\x1e',
            '\\x1e' || regex || '\\x1f[^\\x1e]*\\x1e'
        ) as event_regex
    from {{ ref('funnels') }}
),

paths as (
    select
        funnel,
        step,
        step_name,
        '(?is)' || arrayStringConcat(
            groupArray(event_regex) over (partition by funnel order by step), '.*'
        ) as path_regex
    from steps
),

trails as (
    select
        date,
        geo_country,
        device_type,
        channel,
        arrayStringConcat(arrayMap(
            (event_type, page) -> '\x1e' || event_type || '\x1f' || page || '\x1e', event_types, pages
        )) as trail
    from sessions
)

select
    trails.date,
    paths.funnel,
    paths.step,
    paths.step_name,
    trails.geo_country,
    trails.device_type,
    trails.channel,
    countIf(match(trails.trail, paths.path_regex)) as sessions
from trails
cross join paths
group by all
