-- Without a reporting currency, nothing says how to add amounts in several.
{{ config(tags=['money'], meta={'row_key': false}) }}

with

currencies as (
    select currency from {{ ref('order_record') }}
    where not is_cancelled
    union distinct
    select currency from {{ ref('refund') }}
    where not is_cancelled
    union distinct
    select currency from {{ ref('spend_row') }}
    where fate = 'counted'
)

select
    concat(
        'Amounts in ', arrayStringConcat(arraySort(groupArray(currency)), ', '),
        ' cannot be added up. Set reporting_currency in dbt_project.yml, and load exchange rates.'
    ) as message
from currencies
where currency != '' and {{ reporting_currency() }} = ''
having count() > 1
