{# Seeds have one pattern syntax: `*` is any text and `|` separates alternatives. This gives its regex. #}
{% macro pattern_regex(pattern, any_text='.*') -%}
    '(?:' || replaceAll(
        replaceRegexpAll(regexpQuoteMeta(trimBoth({{ pattern }})), ' *\\\\\\| *', '|'), '\\*', '{{ any_text }}'
    ) || ')'
{%- endmacro %}


{# Whether `text` fits any pattern that `patterns_query` lists. Case is ignored. #}
{% macro fits_any(text, patterns_query) -%}
    ifNull(match({{ text }}, assumeNotNull((
        select '(?is)^(?:' || arrayStringConcat(groupArray({{ pattern_regex('pattern') }}), '|') || ')$'
        from ({{ patterns_query }})
    ))), false)
{%- endmacro %}


{# An empty pattern fits everything. #}
{% macro fits(text, pattern) -%}
    (trimBoth({{ pattern }}) = '' or match({{ text }}, '(?is)^' || {{ pattern_regex(pattern) }} || '$'))
{%- endmacro %}
