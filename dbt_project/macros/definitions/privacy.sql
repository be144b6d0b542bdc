{# Nobody who lacks the warehouse's secret can confirm a guess by it. The secret is read, and so is in no statement.
   It is kept from becoming a constant, which ClickHouse would quote in its errors. #}
{% macro keyed_hash(text, secrets=none) -%}
    sipHash128Keyed(materialize((select [argMin(secret, made_at)] from {{ secrets or shared_table('stg.erasure_secret') }}))[1], {{ text }})
{%- endmacro %}


{# The regex for an e-mail address: plain, percent-encoded any number of times, or with JSON's or HTML's escapes. #}
{% macro address_regex() -%}
    {#- Not \pL, which is slow to compile, and ClickHouse compiles a regex for each block. -#}
    {%- set alphabets = 'a-z\\\\x{c0}-\\\\x{1fff}' -%}
    {%- set letter = '[' ~ alphabets ~ '\\\\d_-]|%(?:25)*(?:2d|5f|[89a-f][0-9a-f])|\\\\\\\\u(?:00[c-f]|0[1-9a-f][0-9a-f])[0-9a-f]' -%}
    {#- Apart from the alphabets, since their text has no space before an address. -#}
    {%- set cjk = '[\\\\x{3040}-\\\\x{d7ff}]' -%}
    {%- set dot = '(?:[.]|%(?:25)*2e)' -%}
    {%- set word = '(?:' ~ letter ~ '|' ~ dot ~ '|[+]|%(?:25)*2b)+' -%}
    (?:{{ cjk }}+|{{ word }}(?:(?:\\x27|%(?:25)*27){{ word }})*)(?:@|%(?:25)*40|\\\\u0040|&#(?:0*64|x0*40);)(?:(?:{{ cjk }}+|(?:{{ letter }})+){{ dot }})+(?:xn--[a-z\\d-]+|[{{ alphabets }}]{2,}|{{ cjk }}{2,})
{%- endmacro %}


{# The regex for an escape before an address, which would else be taken for the address's start. #}
{% macro escape_regex() -%}
    %(?:25)*[0-7][0-9a-f]|\\\\u00[0-7][0-9a-f]|\\\\[nrt]
{%- endmacro %}


{% macro without_addresses(text) -%}
    replaceRegexpAll({{ text }}, '(?i)({{ escape_regex() }})?{{ address_regex() }}', '\\1[redacted]')
{%- endmacro %}


{# For an id, which must stay apart from the others. #}
{% macro id_without_address(id) -%}
    if(match({{ id }}, '(?i){{ address_regex() }}'), 'id-' || lower(hex({{ keyed_hash('assumeNotNull(' ~ id_key(id) ~ ')') }})), {{ id }})
{%- endmacro %}


{# A common table expression, for `redacted`. A parameter may be within another's value, and then is encoded. #}
{% macro secret_parameters() -%}
    assumeNotNull((
        select
            '(?i)((?:[?&#;[]|%(?:25)*(?:3f|26|23|5b))(?:'
            || arrayStringConcat(arrayPushBack(arraySort(groupArray(
                replaceAll({{ pattern_regex('pattern') }}, '.*', '[^?&#;=/]*')
            )), '$.^'), '|')
            || ')(?:[\\[\\]]|%(?:25)*5[bd])*(?:=|%(?:25)*3d))[^&#]+'
        from {{ ref('redacted_parameters') }}
    )) as secret_parameters
{%- endmacro %}


{# A visitor's text, as a mart may show it. #}
{% macro redacted(text) -%}
    {{ without_addresses('replaceRegexpAll(' ~ text ~ ", secret_parameters, '\\\\1[redacted]')") }}
{%- endmacro %}
