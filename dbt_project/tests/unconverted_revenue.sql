-- Amounts in a currency that has no rate of their day or shortly before, and so would count as nothing.
{{ config(tags=['money']) }}

with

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
    select distinct
        concat('spend on ', source, ' / ', stated_name) as item,
        date,
        currency
    from {{ ref('spend_row') }}
    where fate = 'counted' and amount != 0 and rate is null
)

select
    concat(item, '/', date, '/', currency) as row_key,
    currency,
    date,
    item
from unconverted
