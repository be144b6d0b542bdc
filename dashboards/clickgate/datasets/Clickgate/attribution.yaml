table_name: attribution
main_dttm_col: date
schema: dm
sql: null
uuid: a67e3e59-6565-5a16-95e7-869be77c65dc
metrics:
- {metric_name: First touch, expression: 'sumIf(conversions, model = ''first_touch'')', d3format: ',.1f'}
- {metric_name: Last touch, expression: 'sumIf(conversions, model = ''last_touch'')', d3format: ',.1f'}
- {metric_name: Last non-direct, expression: 'sumIf(conversions, model = ''last_non_direct'')', d3format: ',.1f'}
- {metric_name: Linear, expression: 'sumIf(conversions, model = ''linear'')', d3format: ',.1f'}
- {metric_name: Position based, expression: 'sumIf(conversions, model = ''position_based'')', d3format: ',.1f'}
columns:
- {column_name: date, is_dttm: true, type: Date}
- {column_name: channel, verbose_name: Channel, is_dttm: false, type: String, groupby: true, filterable: true}
- {column_name: campaign, verbose_name: Campaign, is_dttm: false, type: String, groupby: true, filterable: true}
version: 1.0.0
database_uuid: 9f2ea926-0930-5f1a-86cc-604bb30e8e7c
