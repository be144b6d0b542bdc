{{ config(meta={'rebuild_by': 'date'}) }}

select
    date,
    count() as sessions,
    sum(events) as events,
    countIf(is_converted) as conversions
from {{ scoped(ref('sessions'), 'date') }}
group by date
