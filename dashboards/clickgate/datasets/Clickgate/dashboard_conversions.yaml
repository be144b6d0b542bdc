table_name: dashboard_conversions
description: One row per session. Those that missed a chosen goal stay, since a conversion rate is out of all.
main_dttm_col: date
schema: dm
sql: |
  select
      *,
      {{ met_goal(filter_values('goal')) }} as is_chosen,
      {{ met_goal(filter_values('goal'), otherwise='is_converted') }} as is_conversion
  from dm.sessions
uuid: 3ec5b50b-f196-5e82-80d4-9dc5698f17a3
metrics:
- {metric_name: Sessions, expression: countIf(is_chosen), d3format: ',d'}
- {metric_name: Bounce rate, expression: 'countIf(is_chosen and is_bounce) / nullIf(countIf(is_chosen), 0)', d3format: .1%}
- {metric_name: Conversions, expression: countIf(is_conversion), d3format: ',d'}
- {metric_name: Conversion rate, expression: 'countIf(is_conversion) / nullIf(count(), 0)', d3format: .1%}
- {metric_name: Revenue, expression: 'toFloat64(sumIf(revenue, is_chosen))', d3format: ',.2f'}
columns:
- {column_name: date, verbose_name: Date, type: Date, is_dttm: true}
- {column_name: site, verbose_name: Site, type: String}
- {column_name: geo_country, verbose_name: Country, type: String}
- {column_name: device_type, verbose_name: Device, type: String}
- {column_name: channel, verbose_name: Channel, type: String}
- {column_name: source, verbose_name: Source, type: String}
- {column_name: medium, verbose_name: Medium, type: String}
- {column_name: campaign, verbose_name: Campaign, type: String}
version: 1.0.0
database_uuid: 9f2ea926-0930-5f1a-86cc-604bb30e8e7c
