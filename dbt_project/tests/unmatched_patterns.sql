-- Goals and funnel steps that no event fits, each with the nearest value that events do have.
{{ config(severity='warn', tags=['traffic']) }}

with

events as (
    select * from {{ ref('events') }}
    where session_id is not null
),

unmatched as (
    select * from ({{ sought_patterns() }})
    where pattern_key not in (select distinct arrayJoin(events.matched_patterns) from events)
),

seen as (
    select
        'page' as match_on,
        page_url_path as value,
        count() as n
    from events
    where {{ is_pageview('event_type') }}
    group by value
    union all
    select
        'event_type' as match_on,
        arrayJoin([types.event_type, types.event_name]) as value,
        types.n
    from (select event_type, event_name, count() as n from events group by all) as types
),

-- The commonest only, since each is compared with each pattern.
common as (
    select
        match_on,
        groupArray(value::String) as candidates
    from (select * from seen where value is not null order by n desc, value asc limit 10000 by match_on)
    group by match_on
)

select
    seed,
    label,
    step,
    unmatched.match_on as match_on,
    pattern,
    nullIf(arraySort(
        value -> editDistanceUTF8(lowerUTF8(leftUTF8(value, 200)), lowerUTF8(leftUTF8(pattern, 200))), candidates
    )[1], '') as nearest,
    concat(
        if(seed = 'goals', 'The goal ', concat('Step ', step, ' of the funnel ')), label,
        ' matches nothing: no ', unmatched.match_on, ' fits "', pattern, '".',
        ifNull(concat(' The nearest is "', leftUTF8(nearest, 200), '".'), '')
    ) as message
from unmatched
left join common on unmatched.match_on = common.match_on
where (select count() from events) > 0
