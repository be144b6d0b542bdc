{{ config(meta={'rebuild_by': 'date'}) }}

with

sessions as (
    select * from {{ scoped(ref('sessions'), 'date', without=['person_id']) }}
),

uses as (
    select
        date,
        page,
        'view' as kind
    from sessions
    array join viewed_pages as page
    union all
    select
        date,
        ifNull(page, '') as page,
        kind
    from sessions
    array join [entry_page, exit_page] as page, ['entry', 'exit'] as kind
)

select
    date,
    toLowCardinality(nullIf(page, '')) as page_url_path,
    countIf(kind = 'view') as views,
    countIf(kind = 'entry') as entries,
    countIf(kind = 'exit') as exits
from uses
group by date, page
