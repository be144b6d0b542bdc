{# Each row of `goals` and `funnels`, with the key by which an event says that it fits the row. #}
{% macro sought_patterns() -%}
    select
        seed,
        trimBoth(label) as label,
        step,
        trimBoth(match_on) as match_on,
        trimBoth(pattern) as pattern,
        trimBoth(match_on) || ':' || trimBoth(pattern) as pattern_key
    from (
        select 'goals' as seed, goal as label, toUInt16(0) as step, match_on, pattern from {{ ref('goals') }}
        union all
        select 'funnels' as seed, funnel as label, toUInt16(trimBoth(step)) as step, match_on, pattern from {{ ref('funnels') }}
    )
{%- endmacro %}


{# The keys of the patterns of one `match_on` that any of `texts` fits. A page pattern also fits as a normal path. #}
{% macro fitting_patterns(match_on, texts) -%}
    {%- set alternatives = "splitByRegexp(' *\\\\| *', pattern)" -%}
    {%- set spellings -%}
        arrayStringConcat(arrayConcat(
            [pattern]{% if match_on == 'page' %}, arrayMap(one -> {{ normal_path('one') }}, {{ alternatives }}){% endif %}
        ), '|')
    {%- endset -%}
    {%- set sought -%}
        (
            select (groupArray(pattern_key), groupArray('^' || {{ pattern_regex('lowerUTF8(' ~ spellings ~ ')') }} || '$'))
            from (select distinct pattern_key, pattern from ({{ sought_patterns() }}) where match_on = '{{ match_on }}' order by 1)
        )
    {%- endset -%}
    arrayMap(n -> {{ sought }}.1[n], arrayConcat(
        {%- for text in texts %}
            if({{ text }} is null, [], multiMatchAllIndices(lowerUTF8(ifNull({{ text }}, '')), {{ sought }}.2)){{ ',' if not loop.last }}
        {%- endfor %}
    ))
{%- endmacro %}


{% macro meets_goal(matched_patterns) -%}
    hasAny({{ matched_patterns }}, (select groupArray(pattern_key) from ({{ sought_patterns() }}) where seed = 'goals'))
{%- endmacro %}
