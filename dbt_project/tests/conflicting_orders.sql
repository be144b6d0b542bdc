-- One id that stands for two orders, and one order that stands under two ids. Either would move the revenue.
{{ config(tags=['money']) }}

{% set advice = "Set order_id or alternate_id in a mapping, so that both have the same id." %}

with

all_orders as (
    select
        *,
        if(account = '', order_id, concat(order_id, ' of ', account)) as name
    from {{ ref('order_record') }}
),

orders as (
    select * from all_orders
    where not is_cancelled and amount != 0
),

-- What the tracker saw after the books' last order cannot be in them, once the two are known to agree on ids.
( -- noqa: ST03
    select if(max(is_booked and tracked_at is not null), maxIf(ordered_at, is_booked), null) from all_orders
) as booked_until,

unbooked as (
    select
        *,
        ordered_at + interval 10 minute as latest
    from orders
    where not is_booked and ifNull(ordered_at <= booked_until, true)
),

-- A tracker may leave out tax and shipping.
untracked as (
    select
        name,
        ordered_at,
        date,
        arrayJoin(arrayDistinct([
            revenue, revenue - ifNull(tax, 0), revenue - ifNull(shipping, 0),
            revenue - ifNull(tax, 0) - ifNull(shipping, 0)
        ])) as revenue
    from orders
    where is_booked and tracked_at is null
),

twins as (
    select
        own.name as name,
        untracked.name as twin
    from unbooked as own
    asof join untracked on own.revenue = untracked.revenue and own.latest >= untracked.ordered_at
    where
        untracked.ordered_at >= own.ordered_at - interval 10 minute
        or untracked.date = own.date
        and {{ reporting_date('untracked.ordered_at - interval 1 second') }} < own.date
),

-- Amounts and clocks may differ too. Then it shows as weeks in which more orders could be paired than are.
days as (
    select
        date,
        minIf(name, not is_booked and ifNull(ordered_at <= booked_until, true)) as tracked_name,
        minIf(name, is_booked and tracked_at is null) as booked_name,
        least(
            countIf(not is_booked and ifNull(ordered_at <= booked_until, true)),
            countIf(is_booked and tracked_at is null)
        ) as unpaired,
        sum(unpaired) over nearby as unpaired_nearby,
        sum(countIf(is_booked and tracked_at is not null)) over nearby as paired_nearby
    from orders
    group by date
    window nearby as (order by date range between 7 preceding and 7 following)
),

-- A shop's orders and its payment provider's are the same sales.
in_two_systems as (
    select
        name,
        lagInFrame(name) over in_order as twin
    from orders
    where is_booked and mapping != ''
    window in_order as (partition by revenue order by ordered_at, name rows unbounded preceding)
    qualify
        twin != '' and mapping != lagInFrame(mapping) over in_order
        and not ifNull(
            account != lagInFrame(account) over in_order and booked_as != lagInFrame(booked_as) over in_order,
            false
        )
        and ordered_at - lagInFrame(ordered_at) over in_order <= 600
        and {{ reporting_date('ordered_at - interval 1 second') }} = date
),

with_and_without_account as (
    select min(order_id) as name from orders
    array join [toString(ordered_at), toString(amount)] as alike
    where is_booked
    group by id_key, alike
    having min(account) = '' and max(account) != ''
),

conflicts as (
    select
        name as item,
        concat('Order ', name, ' ', doubt) as message
    from all_orders
    where doubt != ''
    union all
    select
        'refund/' || order_id as item,
        concat(
            'A refund of order ', order_id, ' names a product whose price is not known. '
            || 'Send its amount, or load the order.'
        ) as message
    from {{ ref('refund') }}
    where is_unpriced
    union all
    select
        concat(name, '/', twin) as item,
        concat('Order ', name, ' in the tracker looks like ', twin, ' in the books. {{ advice }}') as message
    from twins
    union all
    select
        toString(date) as item,
        concat(
            'On ', date, ', the tracker has orders that the books lack, such as ', tracked_name,
            ', and the books others, such as ', booked_name, '. {{ advice }}'
        ) as message
    from days
    where unpaired > 0 and unpaired_nearby >= 3 and unpaired_nearby > paired_nearby
    union all
    select
        concat(name, '/', twin) as item,
        concat(
            'Orders ', name, ' and ', twin, ' come from two systems, and look alike. '
            || 'Unload one system''s files, or map its order_id to the other''s.'
        ) as message
    from in_two_systems
    union all
    select
        'account/' || name as item,
        concat('Order ', name, ' is loaded with an account and without. Load both files with --account.')
            as message
    from with_and_without_account
)

select distinct
    item as row_key,
    message
from conflicts
