-- An amount a thousand times the usual one is in millionths, or has an inverted rate.
{{ config(tags=['money']) }}

with

amounts as (
    select
        'order' as kind,
        concat('Order ', order_id, ' of ', date) as item,
        currency,
        toFloat64(rate) as rate,
        toFloat64(revenue) as value
    from {{ ref('order_record') }}
    where revenue > 0
    union all
    select
        'day' as kind,
        concat('The spend of ', date) as item,
        currency,
        toFloat64(any(rate)) as rate,
        toFloat64(sum(spend)) as value
    from {{ ref('spend_row') }}
    where spend > 0
    group by date, currency
),

medians as (
    select
        *,
        quantileExactLow(value) over (partition by kind) as usual,
        quantileExactLow(value) over (partition by kind, currency) as usual_in_currency
    from amounts
)

select
    concat(item, '/', currency) as row_key,
    concat(
        item, ' comes to ', round(value, 2),
        if(currency = '', '', concat(', from ', currency, ' at the rate ', round(rate, 8))),
        ', where the median is ', round(usual, 2), '.'
    ) as message
from medians
-- If most amounts are too large, it shows as a currency in which they are small.
where value > 1000 * usual or usual_in_currency * 1000 < usual
