-- Where the tracker and the order system disagree, or a file leaves doubt.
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
    from {{ ref('table_row') }}
    where kind = 'orders'
)

select
    'unbooked/' || order_id as row_key,
    concat('Order ', order_id, ' of ', date, ' is tracked, but not in the order system.') as message
from orders
cross join exported
where not is_booked and date >= exported.first_date and ordered_at <= exported.last_at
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
    -- The shop has converted at a rate of its own.
    and abs(toFloat64(revenue - tracked_revenue))
    > if(tracked_currency in ('', currency) or currency = '', 0.005, 0.03 * abs(toFloat64(revenue)))
union all
select
    'refund/' || order_id as row_key,
    concat('The refund of ', date, ' is for the unknown order ', order_id, ', and counts.') as message
from {{ ref('refund') }}
where not has_order
union all
select
    'contradicted/' || own.row_key as row_key,
    concat(origin, ' has several rows for ', own.row_key, ' that differ. Line ', origin_position, ' counts.')
        as message
from {{ ref('table_row') }} as own
where is_contradicted
union all
select
    'status/' || lowerUTF8(status) as row_key,
    concat(
        count(), ' orders have the status "', any(status), '", and count. If they are none, ',
        'add it to cancelled_statuses. Else accept this.'
    ) as message
from {{ ref('table_row') }}
where not {{ is_cancelled('status') }} and not {{ is_usual_status('status') }}
group by lowerUTF8(status)
