-- The share of the order system's orders that no event tracked, on the days for which there are events.
{{ config(
    severity='error' if 'untracked_orders' in var('gates') else 'warn',
    tags=['money'],
    fail_calc='countIf(is_failing)',
    meta={'threshold': '> ' ~ var('max_untracked_share')},
) }}

select
    countIf(not is_tracked) / nullIf(count(), 0) as value,
    toBool(ifNull(value > {{ var('max_untracked_share') }}, false)) as is_failing,
    concat('Tracking missed ', countIf(not is_tracked), ' of the ', count(), ' orders in the order system.')
        as message
from {{ ref('orders') }}
where is_booked and date in (select daily_kpi.date from {{ ref('daily_kpi') }} as daily_kpi)
