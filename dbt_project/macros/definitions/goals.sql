{# Each row of `goals` and `funnels`, with the key by which an event says that it fits the row. #}
{% macro sought_patterns() -%}
    select
        seed,
        trimBoth(label) as label,
        step,
        lower(trimBoth(is_conversion)) not in ('false', 'no', '0') as is_conversion,
        trimBoth(match_on) as match_on,
        trimBoth(pattern) as pattern,
        trimBoth(match_on) || ':' || trimBoth(pattern) as pattern_key
    from (
        select 'goals' as seed, goal as label, toUInt16(0) as step, is_conversion, match_on, pattern from {{ ref('goals') }}
        union all
        select 'funnels' as seed, funnel as label, toUInt16(trimBoth(step)) as step, 'no', match_on, pattern from {{ ref('funnels') }}
    )
{%- endmacro %}


{# As a path is, but a query or an anchor stays: without it the pattern would fit more than was meant. #}
{% macro normal_pattern(pattern) -%}
    {%- set routed = "replaceRegexpOne(" ~ pattern ~ ", '^[^#]*#!?/', '/')" -%}
    if(match({{ routed }}, '[?#]'), {{ routed }}, {{ normal_path(routed) }})
{%- endmacro %}


{# The keys and regexes of the patterns of one `match_on`. A page pattern also fits as a normal path. #}
{% macro pattern_regexes(sought, match_on) -%}
    select (groupArray(pattern_key), groupArray('(?s)^' || {{ pattern_regex('lowerUTF8(spellings)') }} || '$'))
    from (
        select distinct
            pattern_key,
            {%- if match_on == 'page' %}
            pattern || '|' || arrayStringConcat(arrayMap(one -> {{ normal_pattern('one') }}, splitByRegexp(' *\\| *', pattern)), '|')
            {%- else %}
            pattern
            {%- endif %} as spellings
        from {{ sought }}
        where match_on = '{{ match_on }}'
        order by pattern_key
    )
{%- endmacro %}


{# The keys of those of `regexes` that any of `texts` fits. #}
{% macro fitting_patterns(regexes, texts) -%}
    arrayMap(n -> {{ regexes }}.1[n], arrayConcat(
        {%- for text in texts %}
            if({{ text }} is null, [], multiMatchAllIndices(lowerUTF8(ifNull({{ text }}, '')), {{ regexes }}.2)){{ ',' if not loop.last }}
        {%- endfor %}
    ))
{%- endmacro %}


{# The `with` entries that matched_patterns() needs, and the patterns of the goals. #}
{% macro goal_patterns() -%}
    sought as ({{ sought_patterns() }}),
    ({{ pattern_regexes('sought', 'page') }}) as page_patterns,
    ({{ pattern_regexes('sought', 'event_type') }}) as type_patterns,
    (select groupArray(pattern_key) from sought where seed = 'goals') as goal_patterns,
    (select groupArray(pattern_key) from sought where is_conversion) as conversion_patterns
{%- endmacro %}


{# The patterns that an event fits. A page pattern is met by a page view only. #}
{% macro matched_patterns() -%}
    arraySort(arrayDistinct(arrayConcat(
        if({{ is_pageview('event_type') }}, {{ fitting_patterns('page_patterns', ['page_url_path', 'path_as_sent']) }}, []),
        {{ fitting_patterns('type_patterns', ['event_type', 'event_name']) }}
    )))
{%- endmacro %}
