table_name: dashboard_attribution
description: "One row per conversion, model and touch. The channel is the touch's, and the rest is the converting session's."
main_dttm_col: date
schema: dm
sql: |
  select date, model, channel, source, campaign, share, site, geo_country, device_type
  from dm.credits
  inner join (
      select session_id as conversion_session_id, site, geo_country, device_type
      from dm.sessions
      where is_converted and {{ met_goal(filter_values('goal')) }}
  ) as converted using (conversion_session_id)
  where order_id = ''
uuid: 1e0956d7-242a-5f6f-ad1f-218f503f44c5
metrics:
- {metric_name: First touch, expression: "sumIf(share, model = 'first_touch')", d3format: ',.1f'}
- {metric_name: Last touch, expression: "sumIf(share, model = 'last_touch')", d3format: ',.1f'}
- {metric_name: Last non-direct, expression: "sumIf(share, model = 'last_non_direct')", d3format: ',.1f'}
- {metric_name: Linear, expression: "sumIf(share, model = 'linear')", d3format: ',.1f'}
- {metric_name: Position based, expression: "sumIf(share, model = 'position_based')", d3format: ',.1f'}
columns:
- {column_name: date, verbose_name: Date, type: Date, is_dttm: true}
- {column_name: site, verbose_name: Site, type: String}
- {column_name: geo_country, verbose_name: Country, type: String}
- {column_name: device_type, verbose_name: Device, type: String}
- {column_name: channel, verbose_name: Channel, type: String}
- {column_name: source, verbose_name: Source, type: String}
- {column_name: campaign, verbose_name: Campaign, type: String}
- {column_name: model, verbose_name: Attribution model, type: String}
version: 1.0.0
database_uuid: 9f2ea926-0930-5f1a-86cc-604bb30e8e7c
