-- Orders of a customer whom no customers file has, once any is loaded.
{{ config(severity='error' if 'unknown_customers' in var('gates') else 'warn', tags=['money']) }}

with

known as (
    select person_id from {{ ref('customer') }}
    where is_in_file
)

select
    order_id as row_key,
    person_id,
    concat('The customer of order ', order_id, ' of ', date, ' is in no customers file.') as message
from {{ ref('order_record') }}
where
    (select count() from known) > 0
    and not is_cancelled
    and person_id is not null
    and person_id not in (select known.person_id from known)
