table_name: sessions
main_dttm_col: date
schema: dm
sql: null
uuid: 0820dda5-e10e-520d-a7b6-e22966389a53
metrics:
- {metric_name: Users, expression: uniqExact(user_id), d3format: ',d'}
- {metric_name: Sessions, expression: count(), d3format: ',d'}
- {metric_name: Bounce rate, expression: countIf(is_bounce) / count(), d3format: .1%}
- {metric_name: Conversion rate, expression: countIf(is_converted) / count(), d3format: .1%}
- {metric_name: Revenue, expression: toFloat64(sum(revenue)), d3format: ',.0f'}
columns:
- {column_name: date, is_dttm: true, type: Date}
- {column_name: geo_country, verbose_name: Country, is_dttm: false, type: String, groupby: true, filterable: true}
- {column_name: device_type, verbose_name: Device, is_dttm: false, type: String, groupby: true, filterable: true}
- {column_name: channel, verbose_name: Channel, is_dttm: false, type: String, groupby: true, filterable: true}
version: 1.0.0
database_uuid: 9f2ea926-0930-5f1a-86cc-604bb30e8e7c
