table_name: dashboard_products
description: One row per product of a tracked order, with the session in which that was placed.
main_dttm_col: date
schema: dm
sql: |
  select
      orders.date as date, site, geo_country, device_type, channel,
      product.1 as product_id, product.2 as quantity, product.3 as revenue
  from (select date, session_id, arrayJoin(products) as product from dm.orders) as orders
  left join (
      select session_id, site, geo_country, device_type, channel::Nullable(String) as channel
      from dm.sessions
      where session_id in (select session_id from dm.orders)
  ) as sessions using (session_id)
  where {{ met_goal(filter_values('goal')) }}
uuid: aa74291a-eaa5-5315-9dba-211dbf40dd01
metrics:
- {metric_name: Quantity, expression: toFloat64(sum(quantity)), d3format: ',.2~f'}
- {metric_name: Revenue, expression: toFloat64(sum(revenue)), d3format: ',.2f'}
columns:
- {column_name: date, verbose_name: Date, type: Date, is_dttm: true}
- {column_name: site, verbose_name: Site, type: String}
- {column_name: geo_country, verbose_name: Country, type: String}
- {column_name: device_type, verbose_name: Device, type: String}
- {column_name: channel, verbose_name: Channel, type: String}
- {column_name: product_id, verbose_name: Product, type: String}
version: 1.0.0
database_uuid: 9f2ea926-0930-5f1a-86cc-604bb30e8e7c
