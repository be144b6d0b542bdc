{% macro reporting_date(instant) -%}
    toDate({{ instant }}, {{ sql_literal(var('reporting_timezone')) }})
{%- endmacro %}


{% macro user_of(user_domain_id, click_id) -%}
    coalesce({{ user_domain_id }}, {{ click_id }})
{%- endmacro %}


{% macro is_pageview(event_type) -%}
    ifNull(match({{ event_type }}, '(?i)^(page|screen)(_?view)?$'), false)
{%- endmacro %}


{# It keeps a session open, and starts none. #}
{% macro is_heartbeat(event_type) -%}
    ifNull({{ event_type }} = 'heartbeat', false)
{%- endmacro %}


{% macro starts_session(event_ts, previous_ts) -%}
    dateDiff('microsecond', {{ previous_ts }}, {{ event_ts }}) > {{ (var('session_gap_minutes') * 60000000) | int }}
{%- endmacro %}


{# Of a row of dm.events. #}
{% macro is_counted_event() -%}
    (user_id is not null and not (is_bot or is_excluded or (is_backend or {{ is_heartbeat('event_type') }}) and session_id is null))
{%- endmacro %}


{# A crawler is on a web page. A goal that is met without one is likelier a server's or an app's. #}
{% macro is_goal_of_no_crawler() -%}
    (is_bot and is_goal and not is_excluded and site is null)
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


{% macro property(properties, name) -%}
    trimBoth(JSONExtract({{ properties }}, '{{ name }}', 'String'))
{%- endmacro %}


{% macro is_in_grace_period(is_streamed, landed_at, now='now64(6)') -%}
    ({{ is_streamed }} and {{ landed_at }} > {{ now }} - toIntervalSecond({{ (var('grace_period_minutes') * 60) | int }}))
{%- endmacro %}
