{{ config(meta={'rebuild_by': 'check_date', 'is_volatile': true, 'is_steady': true}) }}

with

last_of_day as (
    select
        {{ reporting_date('released_at') }} as check_date,
        argMax(figures, released_at) as figures
    from {{ ref('release') }}
    group by check_date
)

select
    check_date,
    figure.1 as layer,
    figure.2 as table_name,
    figure.3 as check_name,
    figure.4 as check_value
from last_of_day
array join figures as figure
