{% macro reporting_date(instant) -%}
    toDate({{ instant }}, {{ sql_literal(var('reporting_timezone')) }})
{%- endmacro %}


{% macro user_of(user_domain_id, click_id) -%}
    coalesce({{ user_domain_id }}, {{ click_id }})
{%- endmacro %}


{% macro is_pageview(event_type) -%}
    ifNull(match({{ event_type }}, '(?i)^(page|screen)(_?view)?$'), false)
{%- endmacro %}


{% macro starts_session(event_ts, previous_ts) -%}
    dateDiff('microsecond', {{ previous_ts }}, {{ event_ts }}) > {{ (var('session_gap_minutes') * 60000000) | int }}
{%- endmacro %}


{% macro is_engaged(duration_s, is_converted, pageviews) -%}
    ({{ duration_s }} >= 10 or {{ is_converted }} or {{ pageviews }} >= 2)
{%- endmacro %}


{# A dot in a name reaches into an object. #}
{% macro properties_named(properties, names) -%}
    mapFilter((name, value) -> value != '', map(
        {%- for name in ([names] if names is string else names or []) %}
            {{ sql_literal(name) }},
            JSONExtract(ifNull({{ properties }}, ''), {% for key in (name | string).split('.') %}{{ sql_literal(key) }}, {% endfor %}'String')
            {{- ',' if not loop.last }}
        {%- endfor %}
    )::Map(String, String))
{%- endmacro %}


{% macro revenue_text(properties) -%}
    trimBoth(JSONExtract({{ properties }}, 'revenue', 'String'))
{%- endmacro %}


{#
    Only shapes with one reading go to the decimal parser, which reads "1.234.5" as 1.2345.
    "1,234" may be one and a bit, or over a thousand, so it is neither.
#}
{% macro revenue_of(properties) -%}
    {%- set text = 'replaceRegexpAll(' ~ revenue_text(properties) ~ ", '[\\\\p{Zs}’\\\\x27]', ' ')" -%}
    toDecimal64OrNull(multiIf(
        match({{ text }}, '^[+-]?[1-9]\\d{0,2},\\d{3}$|^\\D*([eE].*)?$'),
        null,
        match({{ text }}, '^[+-]?(\\d*|[1-9]\\d{0,2}((,\\d{3})+|( \\d{3})+))(\\.\\d*)?([eE][+-]?\\d+)?$'),
        replaceRegexpAll({{ text }}, '[, ]', ''),
        match({{ text }}, '^[+-]?(\\d*|[1-9]\\d{0,2}((\\.\\d{3})+|( \\d{3})+))(,\\d*)?$'),
        replaceOne(replaceRegexpAll({{ text }}, '[. ]', ''), ',', '.'),
        null
    ), 4)
{%- endmacro %}


{% macro is_in_grace_period(is_streamed, landed_at, now='now64(6)') -%}
    ({{ is_streamed }} and {{ landed_at }} > {{ now }} - toIntervalSecond({{ (var('grace_period_minutes') * 60) | int }}))
{%- endmacro %}
