table_name: dashboard_segments
description: "One row per session, with its user's present segment."
main_dttm_col: date
schema: dm
sql: |
  select date, site, geo_country, device_type, channel, user_id, segment
  from dm.sessions
  inner join (select user_id, toLowCardinality(segment) as segment from dm.users) as users using (user_id)
  where {{ met_goal(filter_values('goal')) }}
uuid: 3bd3ba10-f1ce-5da8-8afe-7ea9e4e7a930
metrics:
- {metric_name: Users, expression: uniqExact(user_id), d3format: ',d'}
columns:
- {column_name: date, verbose_name: Date, type: Date, is_dttm: true}
- {column_name: site, verbose_name: Site, type: String}
- {column_name: geo_country, verbose_name: Country, type: String}
- {column_name: device_type, verbose_name: Device, type: String}
- {column_name: channel, verbose_name: Channel, type: String}
- {column_name: segment, verbose_name: Segment, type: String}
version: 1.0.0
database_uuid: 9f2ea926-0930-5f1a-86cc-604bb30e8e7c
