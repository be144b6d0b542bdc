-- Goals and funnel steps that no event fits, each with the nearest value that events do have.
{{ config(severity='warn', tags=['traffic']) }}

with

counts as (
    select *
    from {{ row_counts(
        ref('events'), {'date': 'event_date', 'is_person': 'person_id is not null',
        'patterns': 'matched_patterns'}
    ) }}
    where is_person
),

unmatched as (
    select * from ({{ sought_patterns() }})
    where pattern_key not in (select distinct arrayJoin(counts.patterns) from counts)
),

-- The nearest value is sought in the days of the newest million events.
newest as (
    select date from counts
    group by date
    qualify sum(sum(row_count)) over (order by date desc) - sum(row_count) < 1e6
),

events as (
    select * from {{ ref('events') }}
    where
        (select count() from unmatched) > 0
        and event_date in (select newest.date from newest)
        and person_id is not null
),

kinds as (
    select
        event_type,
        event_name,
        page_url_path,
        count() as events
    from events
    group by all
),

-- The commonest only, since each is compared with each pattern.
common as (
    select
        match_on,
        value
    from kinds
    array join
        ['event_type', 'event_type', 'page'] as match_on,
        [event_type, event_name, if({{ is_pageview('event_type') }}, page_url_path, null)] as value
    where value is not null
    group by match_on, value
    order by sum(events) desc, value asc
    limit 10000 by match_on
),

seen as (
    select
        match_on,
        groupArray(value::String) as candidates
    from common
    group by match_on
)

select
    seed,
    label,
    step,
    unmatched.match_on as match_on,
    pattern,
    nullIf(arraySort(
        value -> editDistanceUTF8(lowerUTF8(leftUTF8(value, 200)), lowerUTF8(leftUTF8(pattern, 200))),
        candidates
    )[1], '') as nearest,
    concat(
        if(seed = 'goals', 'The goal ', concat('Step ', step, ' of the funnel ')), label,
        ' matches nothing: no ', unmatched.match_on, ' fits "', pattern, '".',
        ifNull(concat(' The nearest is "', leftUTF8(nearest, 200), '".'), '')
    ) as message
from unmatched
left join seen on unmatched.match_on = seen.match_on
where (select count() from counts) > 0
