{{ config(meta={'rebuild_by': 'date'}) }}

select
    date,
    '' as channel,
    figure,
    toDecimal128(total, 4) as value
from {{ scoped(ref('daily_kpi'), 'date') }}
array join ['sessions', 'conversions'] as figure, [sessions, conversions] as total
