{{ config(
    order_by=['toDate(signed_in_at)', bucket('user_id')],
    meta={
        'rebuild_by': 'click_id', 'is_separable': true,
        'indexed_by': ['click_id', 'user_id', 'person_id'],
    },
) }}

with

calls as (
    select * from {{ scoped(ref('device_line'), 'click_id') }}
    where identified_at is not null and error_reason is null and {{ is_id('user_custom_id') }}
)

select distinct
    click_id,
    assumeNotNull({{ user_of(device_or_null('user_domain_id', 'user_custom_id'), 'click_id') }}) as user_id,
    {{ person_of('user_custom_id') }} as person_id,
    assumeNotNull(user_custom_id) as customer_id,
    assumeNotNull(identified_at) as signed_in_at,
    mapApply(
        (name, value) -> (lowerUTF8(name), value), JSONExtract(ifNull(traits, ''), 'Map(String, String)')
    ) as traits
from calls
union all
-- An alias does not say which of its two ids is the device's, so it holds both ways.
select distinct
    click_id,
    {{ device_named('user_custom_id') }} as user_id,
    {{ person_of('previous_id') }} as person_id,
    assumeNotNull(previous_id) as customer_id,
    assumeNotNull(identified_at) as signed_in_at,
    map() as traits
from calls
where {{ is_id('previous_id') }} and previous_id != user_custom_id
