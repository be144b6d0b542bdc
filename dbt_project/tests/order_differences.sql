-- Where the tracker and the order system disagree, or revenue is in no order.
{{ config(severity='error' if 'order_differences' in var('gates') else 'warn', tags=['money']) }}

with

orders as (
    select * from {{ ref('order_record') }}
),

-- An order outside the exported time is not missing.
exported as (
    select
        {{ reporting_date('min(ordered_at)') }} as first_date,
        max(greatest(ordered_at, updated_at, file_at)) as last_at
    from {{ ref('order_row') }}
    where not is_refund
)

select
    'unbooked/' || order_id as row_key,
    concat('Order ', order_id, ' of ', date, ' is tracked, but not in the order system.') as message
from orders
cross join exported
where not is_booked and not is_cancelled and date >= exported.first_date and ordered_at <= exported.last_at
union all
select
    concat('price/', order_id, '/', tracked_amount, '/', amount) as row_key,
    concat(
        'Order ', order_id, ' is tracked at ', trimBoth(concat(tracked_amount, ' ', tracked_currency)),
        ', and is ', trimBoth(concat(amount, ' ', currency)), ' in the order system.'
    ) as message
from orders
where
    is_booked and not is_cancelled and tracked_amount is not null
    -- A tracker may leave out tax and shipping, and the shop may have converted at a rate of its own.
    and arrayMin(
        part -> abs(toFloat64(revenue - part - tracked_revenue)),
        [0, ifNull(tax, 0), ifNull(shipping, 0), ifNull(tax, 0) + ifNull(shipping, 0)]
    )
    > if(tracked_currency in ('', currency) or currency = '', 0.005, 0.03 * abs(toFloat64(revenue)))
union all
select
    'refund/' || order_id as row_key,
    concat('The refund of ', date, ' is for the unknown order ', order_id, ', and counts.') as message
from {{ ref('refund') }}
where not has_order
union all
select
    'uncounted/' || ifNull(event_name, '') as row_key,
    concat(
        'No order counts the revenue of ', count(), ' events "', leftUTF8(ifNull(event_name, ''), 200),
        '", ', sum(amount),
        ' in all. If they are sales, and no bot''s, add them to goals.csv. Else accept this.'
    ) as message
from {{ ref('order_event') }}
where role = 'uncounted' and id_key not in (select orders.id_key from orders)
group by event_name
