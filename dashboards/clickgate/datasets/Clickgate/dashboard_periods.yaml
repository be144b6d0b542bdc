table_name: dashboard_periods
description: One row per session of the chosen days that are over, and of as many days before them.
main_dttm_col: date
schema: dm
sql: |
  {% set dates = get_time_filter('date', remove_filter=True) %}
  with
      (select min(date) from dm.daily_kpi) as first_day,
      {{ last_finished_day }} + 1 as after_last_day,
      assumeNotNull(least({{ dates.to_expr or 'after_last_day' }}, after_last_day)) as ends,
      assumeNotNull({{ dates.from_expr or ('first_day' if dates.to_expr else 'ends - 7') }}) as starts,
      starts - dateDiff('day', starts, ends) as started_before,
      started_before >= first_day as has_period_before
  select
      *,
      if(
          date >= starts,
          concat(toString(starts), ' to ', toString(ends - 1), if(has_period_before, '', ' (no full period before it)')),
          concat(toString(started_before), ' to ', toString(starts - 1))
      ) as period,
      {{ met_goal(filter_values('goal')) }} as is_chosen,
      {{ met_goal(filter_values('goal'), otherwise='is_converted') }} as is_conversion
  from dm.sessions
  where date >= if(has_period_before, started_before, starts) and date < ends
uuid: cc720024-1a03-574b-826b-84ce79cf099d
metrics:
- {metric_name: Users, expression: 'uniqExactIf(user_id, is_chosen)', d3format: ',d'}
- {metric_name: 'Users, change', expression: 'uniqExactIf(user_id, is_chosen) / nullIf(lagInFrame(toNullable(uniqExactIf(user_id,
    is_chosen))) over (order by min(date)), 0) - 1', d3format: +.1%}
- {metric_name: Sessions, expression: countIf(is_chosen), d3format: ',d'}
- {metric_name: 'Sessions, change', expression: 'countIf(is_chosen) / nullIf(lagInFrame(toNullable(countIf(is_chosen)))
    over (order by min(date)), 0) - 1', d3format: +.1%}
- {metric_name: Bounce rate, expression: 'countIf(is_chosen and is_bounce) / nullIf(countIf(is_chosen), 0)', d3format: .1%}
- {metric_name: 'Bounce rate, change', expression: 'countIf(is_chosen and is_bounce) / nullIf(countIf(is_chosen), 0) / nullIf(lagInFrame(toNullable(countIf(is_chosen
    and is_bounce) / nullIf(countIf(is_chosen), 0))) over (order by min(date)), 0) - 1', d3format: +.1%}
- {metric_name: Conversions, expression: countIf(is_conversion), d3format: ',d'}
- {metric_name: 'Conversions, change', expression: 'countIf(is_conversion) / nullIf(lagInFrame(toNullable(countIf(is_conversion)))
    over (order by min(date)), 0) - 1', d3format: +.1%}
- {metric_name: Conversion rate, expression: 'countIf(is_conversion) / nullIf(count(), 0)', d3format: .1%}
- {metric_name: 'Conversion rate, change', expression: 'countIf(is_conversion) / nullIf(count(), 0) / nullIf(lagInFrame(toNullable(countIf(is_conversion)
    / nullIf(count(), 0))) over (order by min(date)), 0) - 1', d3format: +.1%}
- {metric_name: Revenue, expression: 'toFloat64(sumIf(revenue, is_chosen))', d3format: ',.2f'}
- {metric_name: 'Revenue, change', expression: 'toFloat64(sumIf(revenue, is_chosen)) / nullIf(lagInFrame(toNullable(toFloat64(sumIf(revenue,
    is_chosen)))) over (order by min(date)), 0) - 1', d3format: +.1%}
columns:
- {column_name: date, verbose_name: Date, type: Date, is_dttm: true}
- {column_name: site, verbose_name: Site, type: String}
- {column_name: geo_country, verbose_name: Country, type: String}
- {column_name: device_type, verbose_name: Device, type: String}
- {column_name: channel, verbose_name: Channel, type: String}
- {column_name: period, verbose_name: Period, type: String}
version: 1.0.0
database_uuid: 9f2ea926-0930-5f1a-86cc-604bb30e8e7c
