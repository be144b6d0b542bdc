{{ config(
    tags=['reads_dds'],
    order_by=['date', 'order_id'],
    meta={'rebuild_by': 'order_id', 'is_separable': true},
) }}

with

{{ secret_parameters() }},

events as (
    select
        event_id,
        session_id,
        person_id
    from {{ scoped(ref('events'), order_key()) }}
    where order_id != ''
),

refunds as (
    select
        account,
        order_id,
        sum(refunded) as refunded
    from {{ scoped(ref('refund'), 'order_id') }}
    group by account, order_id
),

ties as (
    select * from {{ looked_up(ref('customer_tie'), 'person_id', ref('order_record')) }}
),

orders as (
    select
        own.order_id as order_id,
        if(own.is_erased, null, coalesce(ties.same_as, own.person_id, events.person_id)) as person_id,
        if(own.is_erased, null, events.session_id) as session_id,
        if(own.is_erased or events.session_id is null and not own.is_anonymous, null, events.person_id)
            as guest_id,
        own.person_id as named_id,
        own.* except (order_id, person_id, event_id)
    from {{ scoped(ref('order_record'), 'order_id') }} as own
    left any join events on own.event_id = events.event_id
    left any join ties on own.person_id = ties.person_id
    where not own.is_cancelled
),

{% for name, through in (('by_person', this), ('by_named_id', ref('order_record'))) %}
    {{ name }} as (
        select
            person_id,
            valid_from,
            {{ traits_named('traits', var('mart_traits')) }} as traits
        from {{ looked_up(ref('customer'), 'person_id', through) }}
    ),
{% endfor %}

with_traits as (
    select
        orders.*,
        by_person.traits
    from orders
    asof left join by_person
        on assumeNotNull(orders.person_id) = by_person.person_id and orders.ordered_at >= by_person.valid_from
),

-- A customer with two ids may have traits under either.
with_all_traits as (
    select
        with_traits.* except (traits),
        mapUpdate(with_traits.traits, by_named_id.traits) as traits
    from with_traits
    asof left join by_named_id
        on
            ifNull(with_traits.named_id, defaultValueOfTypeName('UUID')) = by_named_id.person_id
            and with_traits.ordered_at >= by_named_id.valid_from
)

select
    own.order_id as order_id,
    person_id,
    session_id,
    ordered_at,
    date,
    revenue,
    toDecimal64(ifNull(refunds.refunded, 0), 4) as refunded,
    toBool(tracked_at is not null) as is_tracked,
    mapApply((name, value) -> (name, {{ redacted('value') }}), traits) as traits,
    is_booked,
    amount,
    toLowCardinality(currency) as currency,
    cast(
        arrayMap(item -> ({{ redacted('item.1') }}, item.2, item.3), products),
        'Array(Tuple(product_id String, quantity Decimal(18, 4), revenue Decimal(18, 4)))'
    ) as products,
    tracked_at,
    nullIf(guest_id, person_id) as guest_id,
    toLowCardinality(own.account) as account,
    tax,
    shipping
from with_all_traits as own
left any join refunds on own.order_id = refunds.order_id and own.account = refunds.account
