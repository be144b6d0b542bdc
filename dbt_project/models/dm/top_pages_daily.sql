{{ config(meta={'rebuild_by': 'date'}) }}

with

sessions as (
    select * from {{ scoped(ref('sessions'), 'date') }}
),

steps as (
    select
        date,
        page,
        {{ is_pageview('event_type') }} as is_view,
        step = 1 as is_entry,
        step = events as is_exit
    from sessions
    array join pages as page, event_types as event_type, arrayEnumerate(pages) as step
)

select
    date,
    nullIf(page, '') as page_url_path,
    countIf(is_view) as views,
    countIf(is_entry) as entries,
    countIf(is_exit) as exits
from steps
where is_view or is_entry or is_exit
group by date, page
