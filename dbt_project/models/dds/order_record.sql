{{ config(
    order_by=['date', 'order_id'],
    meta={'rebuild_by': 'order_id', 'is_separable': true},
) }}

with

events as (
    select * from {{ scoped(ref('order_event'), 'order_id') }}
),

books as (
    select * from {{ scoped(ref('table_row'), order_key()) }}
    where kind = 'orders'
),

-- The first event places the order. What it lacks, as a confirmation page may, a later one gives.
tracked as (
    select
        order_id,
        minOrNullIf(event_ts, not is_refund) as tracked_at,
        argMinIf((event_id, user_id, person_id), (event_ts, event_id), not is_refund) as first_event,
        argMinIf((amount, currency), (amount is null, event_ts, event_id), not is_refund) as price,
        argMinIf(products, (empty(products), event_ts, event_id), not is_refund) as products
    from events
    group by order_id
),

orders as (
    select
        assumeNotNull(coalesce(books.order_id, tracked.order_id)) as order_id,
        tracked.first_event.1 as event_id,
        tracked.first_event.2 as user_id,
        coalesce({{ person_or_null('books.customer_id') }}, tracked.first_event.3) as person_id,
        assumeNotNull(coalesce(books.ordered_at, tracked.tracked_at)) as ordered_at,
        tracked.tracked_at,
        books.order_id is not null as is_booked,
        ifNull({{ is_cancelled('books.status') }}, false) as is_cancelled,
        ifNull(books.is_erased, false) as is_erased,
        coalesce(books.amount, tracked.price.1) as amount,
        coalesce(books.currency, tracked.price.2, '')::String as currency,
        tracked.price.1 as tracked_amount,
        ifNull(tracked.price.2, '') as tracked_currency,
        tracked.products,
        {{ reporting_date('assumeNotNull(coalesce(books.ordered_at, tracked.tracked_at))') }} as date
    from tracked
    full join books on tracked.order_id = books.order_id
    where books.order_id is not null or tracked.tracked_at is not null
),

rates as (
    {{ rates_by_date() }}
),

rated as (
    select
        orders.*,
        {{ rate_for('orders.currency', 'rates.rate') }} as rate
    from orders
    asof left join rates on orders.currency = rates.currency and orders.date >= rates.date
),

rated_as_tracked as (
    select
        rated.*,
        {{ rate_for('rated.tracked_currency', 'rates.rate') }} as tracked_rate
    from rated
    asof left join rates on rated.tracked_currency = rates.currency and rated.date >= rates.date
)

select
    order_id,
    event_id,
    user_id,
    person_id,
    ordered_at,
    date,
    tracked_at,
    toBool(is_booked) as is_booked,
    toBool(is_cancelled) as is_cancelled,
    toBool(is_erased) as is_erased,
    amount,
    currency,
    {{ converted('if(is_cancelled, null, amount)', 'rate') }} as revenue,
    tracked_amount,
    tracked_currency,
    {{ converted('tracked_amount', 'tracked_rate') }} as tracked_revenue,
    arrayMap(
        item -> (item.1, item.2, {{ converted('toDecimal128(item.2, 4) * item.3', 'tracked_rate') }}),
        products
    )::{{ 'Array(Tuple(product_id String, quantity Decimal(18, 4), revenue Decimal(18, 4)))' }} as products,
    multiIf(
        is_cancelled, null,
        rate is null and amount != 0, currency,
        tracked_rate is null and notEmpty(products), tracked_currency,
        null
    ) as missing_rate
from rated_as_tracked
