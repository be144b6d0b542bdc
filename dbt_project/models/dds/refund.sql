{{ config(meta={'rebuild_by': 'order_id', 'is_separable': true}) }}

with

orders as (
    select * from {{ scoped(ref('order_record'), 'order_id') }}
),

books as (
    select
        *,
        ifNull(refunded_amount, 0) > 0 or lower(status) = 'refunded' as has_refund
    from {{ scoped(ref('table_row'), order_key()) }}
    where kind = 'orders'
),

-- The same amount on the same day is one refund that was sent again, unless its refund_id differs.
tracked as (
    select
        order_id,
        min(event_ts) as refunded_at,
        abs(coalesce(amount, nullIf(toDecimal64(arraySum(
            product -> toDecimal128(product.2, 4) * product.3, products
        ), 4), 0))) as stated,
        currency
    from {{ scoped(ref('order_event'), 'order_id') }}
    where is_refund
    group by
        order_id, stated, currency, refund_id,
        if(refund_id = '' and stated is not null, {{ reporting_date('event_ts') }}, null)
),

refunds as (
    select
        order_id,
        assumeNotNull(coalesce(refunded_at, updated_at, ordered_at)) as refunded_at,
        coalesce(nullIf(refunded_amount, 0), amount) as stated,
        currency::String as currency
    from books
    where has_refund
    union all
    -- A row that says "no refund" speaks only for the time up to its version.
    select
        tracked.order_id,
        tracked.refunded_at,
        tracked.stated,
        tracked.currency
    from tracked
    left any join books on tracked.order_id = books.order_id
    where not ifNull(
        books.has_refund or (books.refunded_amount = 0 and books.version_at >= tracked.refunded_at), false
    )
),

-- One without an amount gives back what is left of the order.
sized as (
    select
        refunds.order_id as order_id,
        refunded_at,
        {{ reporting_date('refunded_at') }} as date,
        coalesce(stated, greatest(toDecimal64(
            orders.amount - ifNull(sum(stated) over (partition by refunds.order_id), 0), 4
        ), 0)) as amount,
        if(stated is null, ifNull(orders.currency, ''), refunds.currency) as currency,
        orders.order_id is not null as has_order
    from refunds
    left any join orders on refunds.order_id = orders.order_id
    where not ifNull(orders.is_cancelled, false)
),

rates as (
    {{ rates_by_date() }}
)

select
    order_id,
    refunded_at,
    sized.date as date,
    amount,
    sized.currency as currency,
    {{ converted('amount', rate_for('sized.currency', 'rates.rate')) }} as refunded,
    toBool(has_order) as has_order,
    if({{ rate_for('sized.currency', 'rates.rate') }} is null, sized.currency, null) as missing_rate
from sized
asof left join rates on sized.currency = rates.currency and sized.date >= rates.date
