{# All are computed together, since any further pair undoes a tie. #}
{{ config(meta={'rebuild_by': 'person_id'}) }}

with

pairs as (
    select distinct
        pair.1 as tracked_as,
        pair.2 as booked_as
    from {{ scoped(ref('visit'), 'person_id') }}
    array join pairs as pair
),

-- A clerk's id is paired with many, and so is a customer's who has ordered under it and under another.
single as (
    select id from pairs
    array join [tracked_as, booked_as] as id, [booked_as, tracked_as] as other_id
    group by id
    having uniqExact(other_id) = 1
)

select
    booked_as as person_id,
    tracked_as as same_as
from pairs
where
    tracked_as != booked_as and notEmpty(booked_as)
    and tracked_as in (select single.id from single)
    and booked_as in (select single.id from single)
-- Each may have been the other's in an order.
qualify row_number() over (partition by least(tracked_as, booked_as) order by booked_as) = 1
