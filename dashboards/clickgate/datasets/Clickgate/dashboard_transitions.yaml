table_name: dashboard_transitions
description: One row per step from a page to the next.
main_dttm_col: date
schema: dm
sql: |
  select date, site, geo_country, device_type, channel, from_page, to_page
  from (
      select *, arrayFilter(page -> page != '', viewed_pages) as viewed
      from dm.sessions
      where {{ met_goal(filter_values('goal')) }}
  ) as chosen
  array join arrayPopBack(viewed) as from_page, arrayPopFront(viewed) as to_page
uuid: b8abbfa7-5a1a-51b6-b89e-41d9c8bac246
metrics:
- {metric_name: Transitions, expression: count(), d3format: ',d'}
columns:
- {column_name: date, verbose_name: Date, type: Date, is_dttm: true}
- {column_name: site, verbose_name: Site, type: String}
- {column_name: geo_country, verbose_name: Country, type: String}
- {column_name: device_type, verbose_name: Device, type: String}
- {column_name: channel, verbose_name: Channel, type: String}
- {column_name: from_page, verbose_name: From page, type: String}
- {column_name: to_page, verbose_name: To page, type: String}
version: 1.0.0
database_uuid: 9f2ea926-0930-5f1a-86cc-604bb30e8e7c
