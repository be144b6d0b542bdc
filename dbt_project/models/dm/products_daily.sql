{{ config(meta={'rebuild_by': 'date'}) }}

with

uses as (
    select
        event_date as date,
        assumeNotNull(viewed_product_id) as product_id,
        if({{ is_pageview('event_type') }}, 'page', 'event') as kind,
        toDecimal64(0, 4) as quantity,
        toDecimal64(0, 4) as revenue
    from {{ scoped(ref('events'), 'event_date', without=['person_id']) }}
    where viewed_product_id is not null and session_id is not null
    union all
    select
        date,
        product.1 as product_id,
        'sale' as kind,
        product.2 as quantity,
        product.3 as revenue
    from {{ scoped(ref('orders'), 'date', without=['person_id', 'guest_id', 'traits']) }}
    array join products as product
)

select
    date,
    product_id,
    -- A site may send both for one view.
    greatest(countIf(kind = 'page'), countIf(kind = 'event')) as views,
    sum(quantity) as quantity,
    sum(revenue) as revenue
from uses
group by date, product_id
