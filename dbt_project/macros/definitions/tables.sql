{# A day alone starts at midnight in the reporting time zone. #}
{% macro instant_or_day(text) -%}
    if(
        match({{ text }}, '^\\d{4}-\\d\\d-\\d\\d$'),
        toTimeZone(parseDateTime64BestEffortOrNull({{ text }}, 6, {{ sql_literal(var('reporting_timezone')) }}), 'UTC'),
        {{ instant_or_null(text) }}
    )
{%- endmacro %}


{# The regex for what spreadsheets and ad platforms call a row of totals, as in `Total` or `Total: Account`. #}
{% macro totals_label() -%}
    (?i)^((grand |sub-?)?totals?|total results|sum|(gesamt|zwischen)?summe|gesamt|totaal|totale|итого)( ?[:(].*)?$
{%- endmacro %}


{# What an ad platform's own rows of totals are of. After another word, `Total:` may start a campaign's name. #}
{% macro known_totals_label() -%}
    (?i): ?(account|campaigns?|ad groups?|filtered.*|all .*|search|display|video|shopping|performance max|demand gen)$
{%- endmacro %}


{# The first and last address of an address, its number, or a network such as 192.0.2.0/24. IPv4 goes as IPv6. #}
{% macro address_range(text) -%}
    {%- set address = "splitByChar('/', " ~ text ~ ')[1]' -%}
    {%- set number = 'toUInt128OrZero(' ~ text ~ ')' -%}
    {%- set bits = "toUInt8OrNull(splitByChar('/', " ~ text ~ ')[2]) + if(isIPv4String(' ~ address ~ '), 96, 0)' -%}
    multiIf(
        match({{ text }}, '^\\d+$'),
        [{{ number }} + if({{ number }} <= 0xffffffff, 0xffff00000000, 0)],
        toIPv6OrNull({{ address }}) is null or (position({{ text }}, '/') > 0 and ifNull({{ bits }}, 999) > 128),
        [],
        arrayMap(edge -> toUInt128(edge), [
            {%- for edge in (1, 2) %}
                IPv6CIDRToRange(toIPv6OrDefault({{ address }}), toUInt8(least(ifNull({{ bits }}, 128), 128))).{{ edge }}{{ ',' if loop.first }}
            {%- endfor %}
        ])
    )
{%- endmacro %}


{# Of two versions of a table's row, the greater wins. #}
{% macro row_version() -%}
    (version_at, ifNull(file_at, landed_at), landed_at, origin_position)
{%- endmacro %}


{# A load's batches are a microsecond apart, from the start of such a slot. #}
{% macro load_slot_us() -%}
    50000
{%- endmacro %}


{# The same for all files that landed together. #}
{% macro loaded_at() -%}
    fromUnixTimestamp64Micro(intDiv(toUnixTimestamp64Micro(landed_at), {{ load_slot_us() }}) * {{ load_slot_us() }}, 'UTC')
{%- endmacro %}


{# The same for the rows of one version that landed together, in whichever files. The greater is the newer. #}
{% macro edition() -%}
    (assumeNotNull(coalesce(updated_at, file_at, {{ loaded_at() }})), ifNull(file_at, {{ loaded_at() }}), {{ loaded_at() }})
{%- endmacro %}
