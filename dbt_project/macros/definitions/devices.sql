{# What `not_bot_patterns` names is cut out first, so that a crawler on such a phone is still one. #}
{% macro is_bot(user_agent) -%}
    {%- set judged -%}
        replaceRegexpAll(ifNull({{ user_agent }}, ''), {{ any_pattern('select pattern from ' ~ ref('not_bot_patterns')) }}, ' ')
    {%- endset -%}
    (
        multiMatchAny({{ judged }}, (
            select arraySort(groupArray(pattern)) from {{ ref('maintained_list') }} where list = 'crawlers'
        ))
        or {{ fits_any(judged, 'select pattern from ' ~ ref('bot_patterns')) }}
    )
{%- endmacro %}


{# A television or a console is none of the three. Only a phone's browser on Android says "Mobile". #}
{% macro device_type_of(user_agent, os_name) -%}
    multiIf(
        match({{ user_agent }}, '(?i:smart-?tv|hbbtv|googletv|appletv|crkey|bravia|web0s|roku|playstation|xbox|nintendo)|\\bTV\\b|\\bAFT[A-Z]'),
        null,
        match({{ user_agent }}, 'Windows NT') and not match({{ user_agent }}, 'Phone|Mobi'),
        'Computer',
        match({{ user_agent }}, 'iPad|Tablet|Kindle|Silk/|PlayBook|\\bSM-[TXP]\\d')
        or (match({{ user_agent }}, '^Mozilla.*Android') and not match({{ user_agent }}, 'Mobi')),
        'Tablet',
        match({{ user_agent }}, 'Mobi|iPhone|iPod|Opera Mini') or ifNull({{ os_name }}, '') in ('iOS', 'Android'),
        'Mobile',
        match({{ user_agent }}, 'Macintosh|X11|CrOS|Linux|Windows'),
        'Computer',
        null
    )
{%- endmacro %}


{# The record's own value stands, unless it only says that the tracker does not know. #}
{% macro stated_or(stated, parsed) -%}
    if(ifNull(lower({{ stated }}), 'unknown') = 'unknown', coalesce({{ parsed }}, {{ stated }}), {{ stated }})
{%- endmacro %}


{# Without the lists, every crawler would pass for a person. #}
{% macro require_lists(relation) %}
    {% if execute and not (machinery.has_table(relation) and machinery.fetch('select 1 from ' ~ relation ~ ' limit 1')) %}
        {{ exceptions.raise_compiler_error('This warehouse has no user-agent lists yet. Run `clickgate up` to store them.') }}
    {% endif %}
{% endmacro %}
