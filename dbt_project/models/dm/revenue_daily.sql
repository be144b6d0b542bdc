{{ config(tags=['reads_dds'], meta={'rebuild_by': 'date'}) }}

with

entries as (
    select
        date,
        1 as orders,
        revenue,
        toDecimal64(0, 4) as refunded
    from {{ scoped(ref('orders'), 'date', without=['person_id', 'guest_id', 'traits']) }}
    union all
    select
        date,
        0 as orders,
        toDecimal64(0, 4) as revenue,
        refunded
    from {{ scoped(ref('refund'), 'date') }}
    where refunded != 0
)

select
    date,
    sum(orders) as orders,
    sum(revenue) as revenue,
    sum(refunded) as refunds,
    sum(entries.revenue - refunded) as net_revenue
from entries
group by date
