{# Seeds have one pattern syntax: `*` is any text and `|` separates alternatives. This gives its regex. #}
{% macro pattern_regex(pattern) -%}
    '(?:' || replaceAll(
        replaceRegexpAll(regexpQuoteMeta(trimBoth({{ pattern }})), ' *\\\\\\| *', '|'), '\\*', '.*'
    ) || ')'
{%- endmacro %}


{# One regex for all the patterns that `patterns_query` lists. With none, it fits nothing. #}
{% macro any_pattern(patterns_query, before='', after='') -%}
    assumeNotNull((
        select '(?is){{ before }}(?:' || arrayStringConcat(
            arrayPushBack(arraySort(groupArray({{ pattern_regex('pattern') }})), '$.^'), '|'
        ) || '){{ after }}'
        from ({{ patterns_query }})
    ))
{%- endmacro %}


{# Whether `text` fits any pattern that `patterns_query` lists. Case is ignored. #}
{% macro fits_any(text, patterns_query) -%}
    ifNull(match({{ text }}, {{ any_pattern(patterns_query, '^', '$') }}), false)
{%- endmacro %}


{# An empty pattern fits everything. #}
{% macro fits(text, pattern) -%}
    (trimBoth({{ pattern }}) = '' or match({{ text }}, '(?is)^' || {{ pattern_regex(pattern) }} || '$'))
{%- endmacro %}
