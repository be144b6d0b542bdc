{{ config(meta={'rebuild_by': 'cohort_week'}) }}

with

users as (
    select * from {{ scoped(ref('user_totals'), 'cohort_week') }}
)

select
    cohort_week,
    toUInt16(intDiv(active_week - cohort_week, 7)) as week_number,
    count() as users
from users
array join active_weeks as active_week
group by cohort_week, week_number
