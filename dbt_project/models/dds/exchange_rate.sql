{{ config(order_by='date', meta={'rebuild_by': 'date', 'is_separable': true}) }}

with

stated as (
    select
        assumeNotNull(date) as date,
        currency::String as currency,
        if(rate_currency = '', {{ reporting_currency() }}, rate_currency::String) as base,
        rate_currency = '' as is_direct,
        toDecimal256(assumeNotNull(coalesce(exact_rate, toDecimal128(rate, 18))), 18) as rate
    from {{ scoped(ref('table_row'), 'date') }}
    where kind = 'exchange_rates'
),

with_bases as (
    select * from stated
    union all
    select distinct
        date,
        base as currency,
        base,
        false as is_direct,
        toDecimal256(1, 18) as rate
    from stated
),

-- A rate in another currency, as the ECB's are in euros, goes by that day's rate of the reporting one.
own as (
    select
        date,
        base,
        argMin(rate, is_direct) as rate
    from with_bases
    where currency = {{ reporting_currency() }}
    group by date, base
)

select
    with_bases.date as date,
    currency,
    toDecimal128(round(argMax(with_bases.rate / own.rate, (is_direct, with_bases.base)), 14), 14) as rate
from with_bases
inner join own on with_bases.date = own.date and with_bases.base = own.base
where currency != {{ reporting_currency() }}
group by with_bases.date, currency
