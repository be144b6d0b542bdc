{{ config(meta={'rebuild_by': 'person_id', 'is_separable': true}) }}

with

statements as (
    select
        {{ person_of('customer_id') }} as person_id,
        customer_id,
        version_at as stated_at,
        toUInt8(1) as is_loaded,
        ({{ row_version() }}, toUInt64(0)) as place,
        traits
    from {{ scoped(ref('table_row'), customer_key()) }}
    where kind = 'customers' and {{ is_id('customer_id') }}
    union all
    select
        person_id,
        customer_id,
        signed_in_at as stated_at,
        toUInt8(0) as is_loaded,
        ((signed_in_at, signed_in_at, signed_in_at, toUInt64(0)), sipHash64(traits)) as place,
        traits
    from {{ scoped(ref('sign_in'), 'person_id') }}
    where notEmpty(traits)
),

-- A statement changes the traits that it names, and an empty value removes one.
states as (
    select
        person_id,
        stated_at,
        max(is_loaded) over (partition by person_id, stated_at) as has_row,
        max(is_loaded) over (partition by person_id) as is_in_file,
        argMax(customer_id, (is_loaded, place)) over (partition by person_id) as latest_id,
        maxMap(mapApply((name, value) -> (name, (place, value)), traits)) over so_far as newest,
        mapSort(mapFilter(
            (name, value) -> value != '', mapApply((name, value) -> (name, value.2), newest)
        )) as state
    from statements
    window so_far as (partition by person_id order by stated_at)
),

instants as (
    select distinct * except (newest) from states
),

-- Trackers send the e-mail address to say who signed in. That alone is no new version.
changes as (
    select
        *,
        lagInFrame(state) over in_order as before,
        row_number() over in_order = 1 or if(
            has_row,
            state != before,
            mapFilter((name, value) -> name != 'email', state)
            != mapFilter((name, value) -> name != 'email', before)
        ) as is_new
    from instants
    window in_order as (partition by person_id order by stated_at rows unbounded preceding)
),

numbered as (
    select
        *,
        sum(is_new) over (partition by person_id order by stated_at) as version
    from changes
),

versions as (
    select
        person_id,
        any(latest_id) as customer_id,
        argMax(state, stated_at) as traits,
        min(stated_at) as valid_from,
        max(is_in_file) as is_in_file
    from numbered
    group by person_id, version
)

select
    customer_id,
    person_id,
    traits,
    valid_from,
    lagInFrame(toNullable(valid_from)) over (
        partition by person_id order by valid_from desc rows unbounded preceding
    ) as valid_to,
    toBool(is_in_file) as is_in_file
from versions
