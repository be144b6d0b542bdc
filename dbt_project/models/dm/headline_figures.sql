{{ config(meta={'rebuild_by': 'date'}, post_hook='{{ add_to_published_marts() }}') }}

with

sessions as (
    select * from {{ scoped(ref('sessions'), 'date', without=['person_id']) }}
),

totals as (
    select
        date,
        channel_or_all,
        map(
            'users', toDecimal128(uniqExact(user_id), 4),
            'sessions', toDecimal128(count(), 4),
            'pageviews', toDecimal128(sum(pageviews), 4),
            'conversions', toDecimal128(countIf(is_converted), 4),
            'revenue', toDecimal128(sum(revenue), 4)
        ) as figures
    from sessions
    array join [channel, ''] as channel_or_all
    group by date, channel_or_all
)

select
    date,
    toLowCardinality(channel_or_all) as channel,
    toLowCardinality(figure) as figure,
    value
from totals
array join mapKeys(figures) as figure, mapValues(figures) as value
