{#
    How far the day's share of `flagged` rows is from the median of the days before, up or down.
    Few rows may move it further by chance: by up to 2 / sqrt(rows), which is four standard errors.
#}
{% test share_vs_past(model, instant, flagged, label) %}
    {{ config(fail_calc='countIf(is_failing)') }}
    with {{ checked_days(model, instant, flagged) }}

    select
        check_date,
        events_on[check_date] as total,
        flagged_on[check_date] / nullIf(total, 0) as share,
        arrayFilter(
            day -> events_on[day] > 0, arrayMap(n -> check_date - n, range(1, {{ 7 * var('reference_weeks') + 1 }}))
        ) as past_days,
        arrayReduce('medianOrNull', arrayMap(day -> flagged_on[day] / events_on[day], past_days)) as reference,
        share - reference as value,
        toBool(ifNull(abs(value) > greatest(
            {{ var('max_share_shift') }}, 2 / sqrt(least(total, arraySum(day -> events_on[day], past_days)))
        ), false)) as is_failing,
        concat(
            {{ sql_literal(label) }}, ': ', round(share * 100), '% on ', check_date, ', and usually ', round(reference * 100), '%.'
        ) as message
    from days
{% endtest %}
