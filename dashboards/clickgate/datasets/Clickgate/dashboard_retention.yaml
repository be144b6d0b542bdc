table_name: dashboard_retention
description: One row per user, with their first session.
main_dttm_col: date
schema: dm
sql: |
  select
      date, site, geo_country, device_type, channel, toMonday(date) as cohort_week, active_weeks,
      {{ last_finished_day }} + 1 as after_last_day
  from (select * from dm.sessions where session_number = 1 and {{ met_goal(filter_values('goal')) }}) as first_sessions
  left join (
      select user_id, active_weeks from dm.user_totals where length(active_weeks) > 1
  ) as came_back using (user_id)
uuid: 6cdf1486-7d16-5574-94d8-34f062261e53
metrics:
- {metric_name: New users, expression: count(), d3format: ',d'}
- {metric_name: 1 week later, expression: 'if(min(cohort_week) + 14 <= any(after_last_day), avg(has(active_weeks, cohort_week
    + 7)), null)', d3format: .1%}
- {metric_name: 2 weeks later, expression: 'if(min(cohort_week) + 21 <= any(after_last_day), avg(has(active_weeks, cohort_week
    + 14)), null)', d3format: .1%}
- {metric_name: 3 weeks later, expression: 'if(min(cohort_week) + 28 <= any(after_last_day), avg(has(active_weeks, cohort_week
    + 21)), null)', d3format: .1%}
- {metric_name: 4 weeks later, expression: 'if(min(cohort_week) + 35 <= any(after_last_day), avg(has(active_weeks, cohort_week
    + 28)), null)', d3format: .1%}
- {metric_name: 6 weeks later, expression: 'if(min(cohort_week) + 49 <= any(after_last_day), avg(has(active_weeks, cohort_week
    + 42)), null)', d3format: .1%}
- {metric_name: 8 weeks later, expression: 'if(min(cohort_week) + 63 <= any(after_last_day), avg(has(active_weeks, cohort_week
    + 56)), null)', d3format: .1%}
- {metric_name: 12 weeks later, expression: 'if(min(cohort_week) + 91 <= any(after_last_day), avg(has(active_weeks, cohort_week
    + 84)), null)', d3format: .1%}
columns:
- {column_name: date, verbose_name: Date, type: Date, is_dttm: true}
- {column_name: site, verbose_name: Site, type: String}
- {column_name: geo_country, verbose_name: Country, type: String}
- {column_name: device_type, verbose_name: Device, type: String}
- {column_name: channel, verbose_name: Channel, type: String}
- {column_name: cohort_week, verbose_name: First came in the week of, type: Date, is_dttm: true}
version: 1.0.0
database_uuid: 9f2ea926-0930-5f1a-86cc-604bb30e8e7c
