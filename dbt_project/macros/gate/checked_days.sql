{#
    Events per day for the checked days. In a build those are the newest day with data, which is
    not complete yet, and the day before. A date that is asked for is complete once it is over.
#}
{% macro checked_days(events) -%}
    by_day as (
        select {{ reporting_date('event_ts') }} as day, count() as events
        from {{ events }}
        group by day
    ),

    days as (
        {% if is_partial_check() %}
            select {{ check_date() }} as check_date, check_date < {{ reporting_date('now()') }} as is_complete
        {% else %}
            select assumeNotNull(max(day)) - days_back as check_date, days_back = 1 as is_complete
            from by_day
            array join [0, 1] as days_back
            group by days_back
            having check_date >= min(day)
        {% endif %}
    ),

    (select mapFromArrays(groupArray(day), groupArray(events)) from by_day) as events_on
{%- endmacro %}
