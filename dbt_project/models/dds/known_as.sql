{{ config(materialized='view') }}

{% set is_address -%}
    match(trait, '(?i)^\\W?e-?mail[ _]?(address)?$') and position(address, '@') > 0
{%- endset %}

with

lines as (
    select distinct
        click_id,
        user_domain_id,
        user_custom_id
    from {{ ref('device_line') }}
    where error_reason is null and user_custom_id is not null
),

calls as (
    select distinct
        {{ user_of(device_or_null('user_domain_id', 'user_custom_id'), 'click_id') }} as user_id,
        user_custom_id as customer_id,
        ifNull(user_domain_id = {{ device_named('user_custom_id') }}, false) as is_in_doubt
    from lines
    union all
    select
        user_id,
        customer_id,
        true as is_in_doubt
    from {{ ref('sign_in') }}
),

-- A server's single id, or one of an alias, may be a device's. It is a customer's if a visit says so.
customers as (
    select
        user_id,
        assumeNotNull(lower(customer_id)) as id,
        {{ person_of('customer_id') }} as person_id
    from calls
    where
        {{ is_id('customer_id') }}
        and (not is_in_doubt or person_id in (select visits.person_id from {{ ref('visit') }} as visits))
),

anonymous_calls as (
    select
        {{ device_or_null('user_domain_id', 'user_custom_id') }} as user_id,
        JSONExtract(assumeNotNull(traits), 'Map(String, String)') as traits
    from {{ ref('device_line') }}
    where traits is not null and error_reason is null and not {{ is_id('user_custom_id') }}
),

-- A device that has no customer, and has given one address in an identify call.
visitors as (
    select
        user_id,
        any(lower(address)) as id
    from anonymous_calls
    array join mapKeys(traits) as trait, mapValues(traits) as address
    where {{ is_address }} and user_id is not null
    group by user_id
    having
        uniqExact(lower(address)) = 1
        and user_id not in (
            select own.user_id from {{ ref('visit') }} as own
            where own.person_id != own.user_id
        )
),

known as (
    select
        entry.1 as kind,
        entry.2 as id,
        person_id
    from customers
    array join [('customer', customers.id), ('device', toString(assumeNotNull(user_id)))] as entry
    union all
    select distinct
        'customer' as kind,
        lower(customer_id) as id,
        {{ person_of('customer_id') }} as person_id
    from {{ ref('table_line') }}
    where {{ is_id('customer_id') }}
    union all
    select
        'address' as kind,
        lower(address) as id,
        person_id
    from {{ ref('customer') }}
    array join mapKeys(traits) as trait, mapValues(traits) as address
    where {{ is_address }}
    union all
    select
        'visitor' as kind,
        id,
        assumeNotNull(user_id) as person_id
    from visitors
    union all
    select
        'device' as kind,
        toString(user_id) as id,
        person_id
    from {{ ref('visit') }}
    where person_id != user_id
)

select
    known.kind,
    known.id,
    coalesce(ties.same_as, known.person_id) as person_id,
    known.person_id as untied_id
from known
left any join {{ ref('customer_tie') }} as ties on known.person_id = ties.person_id
-- A view runs with its reader's settings.
settings join_use_nulls = 1, prefer_column_name_to_alias = 1
