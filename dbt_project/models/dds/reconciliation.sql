{{ config(materialized='view') }}

{% set columns = 'figure, origin, landed_at, date' %}

with

-- Each step is a reason, a currency and an amount. `counted` is where the steps before it lead.
of_lines as (
    select
        multiIf(
            kind = 'ad_spend', 'spend', ifNull(own.is_refund, lines.amount < 0) is true, 'refunds', 'revenue'
        ) as figure,
        lines.origin::String as origin,
        toNullable(lines.landed_at) as landed_at,
        coalesce(lines.date, {{ reporting_date('lines.ordered_at') }}) as date,
        ifNull(lines.amount, 0) * if(figure = 'refunds', -1, 1) as stated,
        ifNull(refunded_amount, 0) as refunded,
        lines.currency::String as currency,
        multiIf(error_reason = 'totals_row', 'total row', error_reason is not null, 'rejected', '')
            as left_out_as
    from {{ ref('table_line') }} as lines
    left any join {{ ref('order_row') }} as own
        on lines.landed_at = own.landed_at and lines.origin_position = own.origin_position
    where kind in ('orders', 'ad_spend')
),

of_orders as (
    select
        if(own.is_refund, 'refunds', 'revenue') as figure,
        own.origin::String as origin,
        toNullable(own.landed_at) as landed_at,
        {{ reporting_date('own.ordered_at') }} as own_date,
        orders.date as date,
        ifNull(own.amount, 0) * if(own.is_refund, -1, 1) as stated,
        own.currency as currency,
        multiIf(
            fate != 'counted', fate::String,
            -- dds.refund brings back those that count.
            own.is_refund, 'repeated',
            orders.is_cancelled, 'cancelled',
            ''
        ) as left_out_as,
        sumIf(stated, left_out_as = '') over (
            partition by own.id_key, own.account
            order by own.landed_at, origin_position rows unbounded preceding
        ) as so_far,
        {{ converted('so_far', 'orders.rate') }} - {{ converted('so_far - stated', 'orders.rate') }}
            as counted
    from {{ ref('order_row') }} as own
    left any join {{ ref('order_record') }} as orders
        on own.id_key = orders.id_key and own.account = orders.account
),

of_events as (
    select
        if(role = 'refund', 'refunds', 'revenue') as figure,
        '' as origin,
        null as landed_at,
        if(role = 'order', orders.date, {{ reporting_date('event_ts') }}) as date,
        abs(ifNull(own.amount, 0)) as stated,
        if(role = 'refund' and own.currency = '', ifNull(orders.currency, ''), own.currency) as currency,
        multiIf(
            role = 'excluded', 'excluded',
            role = 'uncounted' and orders.id_key is null, 'no order',
            role = 'order' and orders.is_booked, 'replaced',
            'repeated'
        ) as left_out_as
    from {{ ref('order_event') }} as own
    left any join {{ ref('order_record') }} as orders
        on own.id_key = orders.id_key and own.account = orders.account
    where role != 'cancellation'
),

steps as (
    select {{ columns }}, [('in the file', currency, stated), (left_out_as, currency, -stated)] as steps
    from of_lines
    union all
    select
        'refunds' as figure,
        origin,
        landed_at,
        date,
        [('in the file', currency, refunded), (
            if(left_out_as = '', 'repeated', left_out_as), currency, -refunded
        )] as steps
    from of_lines
    where refunded != 0
    union all
    select
        figure,
        origin,
        landed_at,
        if(left_out_as = '', date, own_date) as date,
        if(
            left_out_as = '',
            {{ counting_steps('currency', 'stated', 'counted') }},
            [(left_out_as, currency, -stated)]
        ) as steps
    from of_orders
    union all
    select {{ columns }}, [('in the file', currency, stated), (left_out_as, currency, -stated)] as steps
    from of_events
    union all
    select
        'revenue' as figure,
        '' as origin,
        null as landed_at,
        date,
        arrayPushFront(
            if(
                is_cancelled,
                [('cancelled', currency, -ifNull(amount, 0))],
                {{ counting_steps('currency', 'ifNull(amount, 0)', 'revenue') }}
            ),
            ('repeated', currency, ifNull(amount, 0))
        ) as steps
    from {{ ref('order_record') }}
    where not is_booked
    union all
    select
        'refunds' as figure,
        origin,
        landed_at,
        date,
        arrayPushFront(
            if(
                is_cancelled,
                [('cancelled', currency, -amount)],
                arrayConcat(
                    [('over the order', excess_currency, -excess), ('converted', excess_currency, excess)],
                    {{ counting_steps('currency', 'amount', 'refunded') }}
                )
            ),
            (if(is_stated, 'repeated', 'taken from the order'), currency, amount)
        ) as steps
    from {{ ref('refund') }}
    union all
    select
        'spend' as figure,
        origin::String as origin,
        landed_at,
        date,
        if(
            fate = 'counted',
            {{ counting_steps('currency', 'amount', 'spend') }},
            [(fate::String, currency, -amount)]
        ) as steps
    from {{ ref('spend_row') }}
)

select
    {{ columns }},
    step.1 as reason,
    if(step.2 = '' or {{ reporting_currency() }} = '', {{ reporting_currency() }}, step.2) as currency,
    sum(step.3) as amount
from steps
array join steps as step
where reason != ''
group by {{ columns }}, reason, currency
having amount != 0
