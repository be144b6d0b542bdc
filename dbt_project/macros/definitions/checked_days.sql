{#
    The checked days, and per day the number of `rows` and of those that are `flagged`. In a build
    the days are the newest one with data, which is not complete yet, and the day before. A date
    that is asked for is complete once it is over.
#}
{% macro checked_days(rows, instant='event_ts', flagged=none) -%}
    {#- A column that is named so is a reporting date already. #}
    {%- set day = instant if instant in ('date', 'event_date') else reporting_date(instant) %}
    by_day as (
        select day, toUInt64(sum(row_count)) as total, toUInt64(sumIf(row_count, {{ 'is_flagged' if flagged else 'false' }})) as flagged
        from {{ row_counts(rows, dict({'day': day}, **{'is_flagged': flagged} if flagged else {})) }}
        group by day
    ),

    days as (
        {% if machinery.asked_for() %}
            select {{ machinery.check_date() }} as check_date, check_date < {{ reporting_date('now()') }} as is_complete
        {% else %}
            select assumeNotNull(max(day)) - days_back as check_date, days_back = 1 as is_complete
            from by_day
            array join [0, 1] as days_back
            group by days_back
            having check_date >= min(day)
        {% endif %}
    ),

    (select mapFromArrays(groupArray(day), groupArray(total)) from by_day) as events_on,
    (select mapFromArrays(groupArray(day), groupArray(flagged)) from by_day) as flagged_on
{%- endmacro %}
