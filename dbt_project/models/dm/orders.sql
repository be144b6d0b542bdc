{{ config(
    tags=['reads_dds'],
    order_by=['date', 'order_id'],
    meta={'rebuild_by': 'order_id', 'is_separable': true},
) }}

with

events as (
    select
        event_id,
        session_id,
        person_id,
        -- No customer has ever signed in on the session's device.
        person_id = ifNull(session_user_id, user_id) as is_guest
    from {{ scoped(ref('events'), order_key()) }}
    where order_id != ''
),

refunds as (
    select
        order_id,
        sum(refunded) as refunded
    from {{ scoped(ref('refund'), 'order_id') }}
    group by order_id
),

orders as (
    select
        own.order_id as order_id,
        if(own.is_erased, null, coalesce(own.person_id, events.person_id)) as person_id,
        if(own.is_erased, null, events.session_id) as session_id,
        if(events.is_guest and not own.is_erased, events.person_id, null) as guest_id,
        own.* except (order_id, person_id)
    from {{ scoped(ref('order_record'), 'order_id') }} as own
    left any join events on own.event_id = events.event_id
    where not own.is_cancelled
),

customers as (
    select
        person_id,
        valid_from,
        {{ traits_named('traits', var('mart_traits')) }} as traits
    from {{ looked_up(ref('customer'), 'person_id', this) }}
),

with_traits as (
    select
        orders.*,
        customers.traits
    from orders
    asof left join customers
        on assumeNotNull(orders.person_id) = customers.person_id and orders.ordered_at >= customers.valid_from
)

select
    with_traits.order_id as order_id,
    person_id,
    session_id,
    ordered_at,
    date,
    revenue,
    toDecimal64(ifNull(refunds.refunded, 0), 4) as refunded,
    toBool(tracked_at is not null) as is_tracked,
    traits,
    is_booked,
    amount,
    toLowCardinality(currency) as currency,
    products,
    tracked_at,
    nullIf(guest_id, person_id) as guest_id
from with_traits
left any join refunds on with_traits.order_id = refunds.order_id
