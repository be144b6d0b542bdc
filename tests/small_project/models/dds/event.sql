{{ config(
    order_by=['toDate(event_ts)', bucket('event_id'), 'event_id'],
    meta={
        'rebuild_by': 'event_id', 'is_separable': true, 'keeps_inserts': true,
        'indexed_by': ['event_id', 'click_id'], 'counted_by': ['landed_at'],
    },
) }}

select
    event_id,
    click_id,
    event_ts,
    event_type,
    landed_at
from {{ scoped(ref('browser_line'), 'event_id') }}
where error_reason is null
order by landed_at desc, origin_position desc
limit 1 by event_id
