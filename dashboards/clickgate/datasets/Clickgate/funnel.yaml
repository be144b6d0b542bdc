table_name: funnel
main_dttm_col: date
schema: dm
sql: select *, concat(toString(step), '. ', step_name) as step_label from dm.funnel
uuid: 30135e4a-60d0-52e0-b999-17516e8787c6
metrics:
- {metric_name: Sessions, expression: sum(sessions), d3format: ',d'}
columns:
- {column_name: date, is_dttm: true, type: Date}
- {column_name: geo_country, verbose_name: Country, is_dttm: false, type: String, groupby: true, filterable: true}
- {column_name: device_type, verbose_name: Device, is_dttm: false, type: String, groupby: true, filterable: true}
- {column_name: channel, verbose_name: Channel, is_dttm: false, type: String, groupby: true, filterable: true}
- {column_name: funnel, verbose_name: Funnel, is_dttm: false, type: String, groupby: true, filterable: true}
- {column_name: step_label, verbose_name: Step label, is_dttm: false, type: String, groupby: true, filterable: true}
version: 1.0.0
database_uuid: 9f2ea926-0930-5f1a-86cc-604bb30e8e7c
