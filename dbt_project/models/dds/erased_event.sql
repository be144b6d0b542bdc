{{ config(meta={'rebuild_by': 'row_key', 'is_separable': true}) }}

with

kept as (
    select
        row_key,
        assumeNotNull(ordered_at) as event_ts,
        -- Format 1.4 kept the order in the row's own columns.
        if(
            erased_event = '',
            toJSONString(map(
                'order_id', order_id, 'account', account, 'revenue', ifNull(toString(amount), ''),
                'currency', currency, 'refund_id', refund_id, 'products', products
            )),
            {{ property('erased_event', 'properties') }}
        ) as properties,
        nullIf(
            multiIf(
                is_refund, 'refund',
                status = 'cancelled', 'cancel_order',
                {{ property('erased_event', 'event_type') }}
            ),
            ''
        ) as event_type,
        {%- for name in ('event_name', 'page_url', 'page_url_path') %}
            nullIf({{ property('erased_event', name) }}, '') as {{ name }},
        {%- endfor %}
        {{ host_of('page_url') }} as page_host,
        {{ order_id_of('properties', 'event_type', 'order_id') }} as own_id
    from {{ scoped(ref('table_row'), 'row_key') }}
    where kind = 'erased_orders'
)

select
    row_key,
    {{ id_key('own_id') }} as id_key,
    own_id as order_id,
    event_ts,
    event_type,
    coalesce(event_name, event_type) as event_name,
    {{ path_as_sent('page_url_path', 'page_url') }} as path_as_sent,
    properties,
    toBool({{ is_excluded_host('page_host') }}) as is_excluded
from kept
where own_id != ''
