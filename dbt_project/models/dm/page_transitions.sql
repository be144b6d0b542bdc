{{ config(meta={'rebuild_by': 'date'}) }}

with

sessions as (
    select * from {{ scoped(ref('sessions'), 'date', without=['person_id']) }}
),

paths as (
    select
        date,
        arrayFilter(page -> page != '', viewed_pages) as viewed
    from sessions
)

select
    date,
    toLowCardinality(from_page) as from_page,
    toLowCardinality(to_page) as to_page,
    count() as transitions
from paths
array join arrayPopBack(viewed) as from_page, arrayPopFront(viewed) as to_page
group by date, from_page, to_page
