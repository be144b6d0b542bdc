{{ config(
    order_by=['list', 'position'],
    meta={'rebuild_by': 'list', 'is_volatile': true, 'is_steady': true, 'is_definition': true},
) }}
{{ require_lists(source('meta', 'maintained_lists')) }}

with

lists as (
    select * from {{ source('meta', 'maintained_lists') }}
),

newest as (
    select
        list,
        max(version) as version
    from lists
    group by list
)

select distinct
    list,
    position,
    pattern,
    name
from lists
inner join newest using (list, version)
