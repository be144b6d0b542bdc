{{ config(
    order_by=['toDate(first_seen_at)', bucket('person_id')],
    meta={
        'rebuild_by': 'person_id', 'is_separable': true,
        'indexed_by': ['person_id'],
    },
) }}

with

visitors as (
    select
        person_id,
        min(started_at) as first_seen_at,
        max(ended_at) as last_seen_at,
        uniqExact(user_id) as devices,
        count() as sessions,
        toLowCardinality(argMin(channel, (started_at, session_id))) as first_channel,
        toBool(max(user_id != person_id)) as is_customer
    from {{ scoped(ref('sessions'), 'person_id') }}
    group by person_id
),

buyers as (
    select
        person_id,
        count() as orders,
        sum(revenue) as revenue,
        sum(refunded) as refunded
    from {{ scoped(ref('orders'), 'person_id') }}
    group by person_id
)

select
    visitors.*,
    ifNull(buyers.orders, 0) as orders,
    ifNull(buyers.revenue, 0) as revenue,
    ifNull(buyers.refunded, 0) as refunded
from visitors
left any join buyers on visitors.person_id = buyers.person_id
