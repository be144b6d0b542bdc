-- Goals that were met on no web page, by what is taken for a bot.
{{ config(severity='warn', tags=['traffic']) }}

with

days as (
    select date
    from {{ row_counts(ref('events'), {'date': 'event_date', 'is_found': is_goal_of_no_crawler()}) }}
    where is_found
)

select
    event_name,
    count() as events,
    ifNull(sum(revenue), 0) as left_out,
    concat(
        'Taken for bots, though on no web page: ', events, ' of "', leftUTF8(ifNull(event_name, ''), 200),
        '", which meet a goal, with a revenue of ', left_out, '.'
    ) as message
from {{ ref('events') }}
where event_date in (select days.date from days) and {{ is_goal_of_no_crawler() }}
group by event_name
