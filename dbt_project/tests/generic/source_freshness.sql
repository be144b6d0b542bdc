{# Minutes since the stream's last line landed, now or at the end of the checked date. #}
{% test source_freshness(model) %}
    {{ config(fail_calc='countIf(is_failing)') }}
    with least(
        now64(6), toDateTime64({{ machinery.check_date() }} + 1, 6, {{ sql_literal(var('reporting_timezone')) }})
    ) as checked_until

    select
        maxOrNull(landed_at) as last_landed_at,
        dateDiff('second', last_landed_at, checked_until) / 60 as value,
        toBool(ifNull(value > {{ var('max_source_age_minutes') }}, false)) as is_failing
    from (select landed_at from {{ model }} where landed_at <= checked_until order by landed_at desc limit 1)
{% endtest %}
