{{ config(meta={'rebuild_by': 'row_key'}) }}

select
    row_key,
    assumeNotNull(date) as date,
    currency::String as currency,
    assumeNotNull(rate) as rate
from {{ scoped(ref('table_row'), 'row_key') }}
where kind = 'exchange_rates'
