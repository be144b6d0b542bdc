-- Events whose latest line has a revenue that is no number, and so would count as none.
{{ config(severity='error' if 'unreadable_revenue' in var('gates') else 'warn', tags=['parsing']) }}

{% set lines = get_where_subquery(ref('browser_line')) %}

with

batches as (
    select landed_at
    from {{ row_counts(
        ref('browser_line'), {'landed_at': 'landed_at', 'is_found': has_unreadable_revenue()}
    ) }}
    where is_found
),

suspects as (
    select event_id as key from {{ lines }}
    where landed_at in (select batches.landed_at from batches) and {{ has_unreadable_revenue() }}
),

latest as (
    select
        *,
        {{ has_unreadable_revenue() }} as is_unreadable
    from {{ rows_with(lines, 'event_id', 'select key from suspects') }}
    where error_reason is null
    order by {{ event_precedence() }} desc, landed_at desc, origin_position desc
    limit 1 by event_id
)

select
    toString(event_id) as row_key,
    event_id,
    event_ts,
    coalesce(nullIf({{ revenue_text('properties') }}, ''), properties) as revenue,
    origin,
    origin_position
from latest
where is_unreadable and not {{ is_accepted('toString(event_id)', 'unreadable_revenue') }}
