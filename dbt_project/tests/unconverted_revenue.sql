-- Amounts in a currency that has no rate on or before their day, and so would count as nothing.
{{ config(tags=['money']) }}

with

first_rates as (
    select
        currency,
        min(date) as first_date
    from {{ ref('exchange_rate') }}
    group by currency
),

unconverted as (
    select
        'order ' || order_id as item,
        date,
        missing_rate as currency
    from {{ ref('order_record') }}
    where missing_rate is not null
    union all
    select
        'refund of ' || order_id as item,
        date,
        missing_rate as currency
    from {{ ref('refund') }}
    where missing_rate is not null
    union all
    select
        concat('spend on ', source, ' / ', campaign) as item,
        spend.date,
        spend.currency::String as currency
    from {{ ref('table_row') }} as spend
    left any join first_rates on spend.currency = first_rates.currency
    where
        spend.kind = 'ad_spend' and spend.amount != 0
        and {{ rate_for('spend.currency', 'if(spend.date >= first_rates.first_date, 1, null)') }} is null
)

select
    concat(item, '/', date, '/', currency) as row_key,
    currency,
    date,
    item
from unconverted
