-- Each amount in the files is counted or has a reason, and what is counted is in the marts. To the cent.
{{ config(tags=['money'], meta={'row_key': false}) }}

with

steps as (
    select * from {{ ref('reconciliation') }}
),

entries as (
    select
        figure,
        if(entry = 1, concat(if(origin = '', 'events', origin), ' ', currency), toString(date)) as place,
        multiIf(reason != 'counted', if(entry = 1, amount, 0), entry = 1, -amount, amount) as amount
    from steps
    array join [1, 2] as entry
    union all
    select
        figure,
        toString(date) as place,
        -amount as amount
    from {{ ref('revenue_daily') }}
    array join ['revenue', 'refunds'] as figure, [revenue, refunds] as amount
    union all
    select
        'spend' as figure,
        toString(date) as place,
        -spend as amount
    from {{ ref('ad_spend') }}
)

select
    figure,
    place,
    sum(amount) as unexplained
from entries
group by figure, place
having abs(unexplained) >= 0.005
