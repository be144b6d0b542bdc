table_name: dashboard_funnel
description: One row per session that entered a funnel, and step of that funnel.
main_dttm_col: date
schema: dm
sql: |
  select date, site, geo_country, device_type, channel, funnel, step_label, steps_taken >= step as is_reached
  from (
      select date, site, geo_country, device_type, channel, funnel, steps_taken
      from dm.sessions
      inner join (select session_id, funnel, steps_taken from dm.funnel_sessions) as taken using (session_id)
      where {{ met_goal(filter_values('goal')) }}
  ) as progress
  inner join (
      select distinct funnel, step, toLowCardinality(concat(toString(step), '. ', step_name)) as step_label
      from dm.funnel
  ) as steps using (funnel)
uuid: 8dea33df-af78-5edb-a68d-a5bec630a8f1
metrics:
- {metric_name: Sessions, expression: countIf(is_reached), d3format: ',d'}
columns:
- {column_name: date, verbose_name: Date, type: Date, is_dttm: true}
- {column_name: site, verbose_name: Site, type: String}
- {column_name: geo_country, verbose_name: Country, type: String}
- {column_name: device_type, verbose_name: Device, type: String}
- {column_name: channel, verbose_name: Channel, type: String}
- {column_name: funnel, verbose_name: Funnel, type: String}
- {column_name: step_label, verbose_name: Step, type: String}
version: 1.0.0
database_uuid: 9f2ea926-0930-5f1a-86cc-604bb30e8e7c
