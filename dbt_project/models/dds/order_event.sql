{{ config(meta={'rebuild_by': 'order_id', 'is_separable': true}) }}

with

{{ goal_patterns() }},

events as (
    select
        *,
        {{ normal_path('path_as_sent') }} as page_url_path,
        {{ matched_patterns() }} as matched_patterns,
        {{ is_refund('event_type') }} as is_refund
    from {{ scoped(ref('event_enriched'), order_key()) }}
    where order_id != '' and not is_bot and not is_excluded
)

select
    order_id,
    toNullable(event_id) as event_id,
    user_id,
    if(may_be_anonymous, null, signed_in_as) as person_id,
    event_ts,
    toBool(is_refund) as is_refund,
    coalesce(
        {{ revenue_of('properties') }},
        {%- for name in ('total', 'amount', 'value') %}
            if(is_refund, {{ decimal_or_null(property('properties', name)) }}, null){{ ',' if not loop.last }}
        {%- endfor %}
    ) as amount,
    {{ currency_code(property('properties', 'currency')) }} as currency,
    assumeNotNull({{ property('properties', 'refund_id') }}) as refund_id,
    {{ products_in(property('assumeNotNull(properties)', 'products')) }} as products
from events
where is_refund or hasAny(matched_patterns, conversion_patterns)
union all
select
    order_id,
    null as event_id,
    null as user_id,
    null as person_id,
    assumeNotNull(ordered_at) as event_ts,
    is_refund,
    amount,
    currency::String as currency,
    refund_id,
    {{ products_in('products') }} as products
from {{ scoped(ref('table_row'), order_key()) }}
where kind = 'erased_orders'
