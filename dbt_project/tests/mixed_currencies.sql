-- Without a reporting currency, amounts are added up as they are.
{{ config(severity='warn', tags=['money']) }}

with

currencies as (
    select currency from {{ ref('order_record') }}
    where not is_cancelled
    union distinct
    select currency from {{ ref('refund') }}
    union distinct
    select currency::String as currency from {{ ref('table_row') }}
    where kind = 'ad_spend'
)

select
    concat(
        'Amounts in ', arrayStringConcat(arraySort(groupArray(currency)), ', '),
        ' are added up as they are. Set reporting_currency in dbt_project.yml, and load exchange rates.'
    ) as message
from currencies
where currency != '' and {{ reporting_currency() }} = ''
having count() > 1
