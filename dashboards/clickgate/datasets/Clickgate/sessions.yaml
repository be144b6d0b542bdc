table_name: sessions
description: One row per session that the filters choose.
main_dttm_col: date
schema: dm
sql: |
  select * from dm.sessions
  where {{ met_goal(filter_values('goal')) }}
uuid: 0820dda5-e10e-520d-a7b6-e22966389a53
metrics:
- {metric_name: Users, expression: uniqExact(user_id), d3format: ',d'}
- {metric_name: Sessions, expression: count(), d3format: ',d'}
- {metric_name: Bounce rate, expression: countIf(is_bounce) / count(), d3format: .1%}
- metric_name: Conversion rate
  description: None if a goal is chosen, since only its sessions are left here. dashboard_conversions has that rate.
  expression: countIf(is_converted) / nullIf(count(), {{ 'count()' if filter_values('goal') else 0 }})
  d3format: .1%
- {metric_name: Revenue, expression: toFloat64(sum(revenue)), d3format: ',.0f'}
columns:
- {column_name: date, verbose_name: Date, type: Date, is_dttm: true}
- {column_name: site, verbose_name: Site, type: String}
- {column_name: geo_country, verbose_name: Country, type: String}
- {column_name: device_type, verbose_name: Device, type: String}
- {column_name: channel, verbose_name: Channel, type: String}
version: 1.0.0
database_uuid: 9f2ea926-0930-5f1a-86cc-604bb30e8e7c
