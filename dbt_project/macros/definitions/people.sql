{% macro ignored_ids() -%}
    (select lower(trimBoth(id)) as id from {{ ref('ignored_ids') }})
{%- endmacro %}


{% macro is_id(text) -%}
    (ifNull({{ text }}, '') != '' and lower(ifNull({{ text }}, '')) not in {{ ignored_ids() }})
{%- endmacro %}


{# A customer's person, in any letter case. #}
{% macro person_of(customer_id) -%}
    reinterpretAsUUID({{ keyed_hash("'customer:' || lower(ifNull(" ~ customer_id ~ ", ''))") }})
{%- endmacro %}


{% macro person_or_null(customer_id) -%}
    if({{ is_id(customer_id) }}, {{ person_of(customer_id) }}, null)
{%- endmacro %}


{# The device that a mapping makes of an id. #}
{% macro device_named(id) -%}
    {%- set text = 'ifNull(' ~ id ~ ", '')" -%}
    coalesce({{ uuid_or_null(text) }}, toUUID({{ hashed_uuid(text) }}))
{%- endmacro %}


{# NULL for one that a mapping made of an ignored id, which all strangers would share. #}
{% macro device_or_null(user_domain_id, user_custom_id) -%}
    if(
        {{ user_domain_id }} in (
            select arrayJoin([{{ uuid_or_null('id') }}, toUUID({{ hashed_uuid('id') }})]) from {{ ignored_ids() }}
        )
        or (not {{ is_id(user_custom_id) }} and {{ user_domain_id }} = toUUID({{ hashed_uuid('ifNull(' ~ user_custom_id ~ ", '')") }})),
        null,
        {{ user_domain_id }}
    )
{%- endmacro %}


{% macro traits_named(traits, names) -%}
    mapFilter((name, value) -> value != '', map(
        {%- for name in ([names] if names is string else names or []) %}
            {{ sql_literal(name) }}, {{ traits }}[{{ sql_literal(name | lower) }}]{{ ',' if not loop.last }}
        {%- endfor %}
    )::Map(String, String))
{%- endmacro %}
