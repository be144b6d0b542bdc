table_name: utm_effectiveness
main_dttm_col: date
schema: dm
sql: null
uuid: e8738bd3-535f-53a1-96e9-052ac8cc4a83
metrics:
- {metric_name: Sessions, expression: sum(sessions), d3format: ',d'}
- {metric_name: Bounce rate, expression: sum(bounces) / sum(sessions), d3format: .1%}
- {metric_name: Conversions, expression: sum(conversions), d3format: ',d'}
- {metric_name: Conversion rate, expression: sum(conversions) / sum(sessions), d3format: .1%}
- {metric_name: Revenue, expression: toFloat64(sum(revenue)), d3format: ',.0f'}
columns:
- {column_name: date, is_dttm: true, type: Date}
- {column_name: geo_country, verbose_name: Country, is_dttm: false, type: String, groupby: true, filterable: true}
- {column_name: device_type, verbose_name: Device, is_dttm: false, type: String, groupby: true, filterable: true}
- {column_name: channel, verbose_name: Channel, is_dttm: false, type: String, groupby: true, filterable: true}
- {column_name: source, verbose_name: Source, is_dttm: false, type: String, groupby: true, filterable: true}
- {column_name: medium, verbose_name: Medium, is_dttm: false, type: String, groupby: true, filterable: true}
- {column_name: campaign, verbose_name: Campaign, is_dttm: false, type: String, groupby: true, filterable: true}
version: 1.0.0
database_uuid: 9f2ea926-0930-5f1a-86cc-604bb30e8e7c
