{% test min_daily_volume(model) %}
    {{ config(fail_calc='countIf(is_failing)') }}
    with {{ checked_days(model) }}

    select
        check_date,
        events_on[check_date] as value,
        toBool(is_complete and value < {{ var('min_daily_events') }}) as is_failing
    from days
{% endtest %}


{# The reference is the median of the same weekday in the weeks before, where it had data. #}
{% test volume_vs_reference(model) %}
    {{ config(fail_calc='countIf(is_failing)') }}
    with {{ checked_days(model) }}

    select
        check_date,
        events_on[check_date] as events,
        arrayReduce('medianOrNull', arrayFilter(
            n -> n > 0, arrayMap(week -> events_on[check_date - 7 * week], range(1, {{ var('reference_weeks') + 1 }}))
        )) as reference,
        events / reference - 1 as value,
        -- A day that is not complete can already be too large, but not yet too small.
        toBool(ifNull(if(is_complete, abs(value), value) > {{ var('max_volume_deviation') }}, false)) as is_failing
    from days
{% endtest %}
