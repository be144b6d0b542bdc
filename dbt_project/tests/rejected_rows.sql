-- Rows of orders, spend or rates that were rejected and not sent again. Each one would move a sum of money.
{{ config(severity='error' if 'rejected_rows' in var('gates') else 'warn', tags=['parsing']) }}

with

lines as (
    select
        *,
        -- With no key to look for, a row is taken to be mended when its file is loaded again.
        landed_at < max(landed_at) over (partition by origin)
        and order_id = '' and not match(error_reason, '^(spend|rate)_') as is_replaced
    from {{ ref('table_line') }}
    where kind not in ('customers', 'geoip') and (select count() from {{ ref('table_row_errors') }}) > 0
),

accepted as (
    select
        row_key as key,
        max(landed_at) as last_landed_at
    from lines
    where error_reason is null
    group by row_key
)

select
    concat(toString(landed_at), '/', origin_position) as row_key,
    error_reason,
    origin,
    origin_position,
    rejected_raw
from lines
left any join accepted on lines.row_key = accepted.key
where
    error_reason is not null
    and not {{ is_harmless('error_reason') }}
    and not ifNull(is_replaced, false)
    and not ifNull(last_landed_at > landed_at, false)
