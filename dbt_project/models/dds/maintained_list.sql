{{ config(order_by=['list', 'position'], meta={'rebuild_by': 'list', 'is_volatile': true}) }}
{{ require_lists(source('meta', 'maintained_lists')) }}

with

lists as (
    select * from {{ source('meta', 'maintained_lists') }}
)

select distinct
    list,
    position,
    pattern,
    name
from lists
where (list, version) in (select (stored.list, max(stored.version)) from lists as stored group by stored.list)
