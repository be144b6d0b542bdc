table_name: dashboard_goals
description: One row per session and goal that it met.
main_dttm_col: date
schema: dm
sql: |
  select goal, date, site, geo_country, device_type, channel
  from dm.sessions
  inner join (select session_id, goal from dm.goal_conversions) as met using (session_id)
uuid: 22396123-8af8-5163-a904-f4123b2a5f1c
metrics:
- {metric_name: Sessions, expression: count(), d3format: ',d'}
columns:
- {column_name: date, verbose_name: Date, type: Date, is_dttm: true}
- {column_name: site, verbose_name: Site, type: String}
- {column_name: geo_country, verbose_name: Country, type: String}
- {column_name: device_type, verbose_name: Device, type: String}
- {column_name: channel, verbose_name: Channel, type: String}
- {column_name: goal, verbose_name: Goal, type: String}
version: 1.0.0
database_uuid: 9f2ea926-0930-5f1a-86cc-604bb30e8e7c
