-- A crawler is on a web page. A goal that is met without one is likelier a server's or an app's.
{{ config(severity='warn', tags=['traffic']) }}

select
    event_name,
    count() as events,
    ifNull(sum(revenue), 0) as left_out,
    concat(
        'Taken for bots, though on no web page: ', events, ' of "', leftUTF8(ifNull(event_name, ''), 200),
        '", which meet a goal, with a revenue of ', left_out, '.'
    ) as message
from {{ ref('events') }}
where is_bot and is_goal and not is_excluded and site is null
group by event_name
