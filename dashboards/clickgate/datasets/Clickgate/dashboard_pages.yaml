table_name: dashboard_pages
description: One row per page view, entry and exit.
main_dttm_col: date
schema: dm
sql: |
  with chosen as (
      select * from dm.sessions where {{ met_goal(filter_values('goal')) }}
  )
  select date, site, geo_country, device_type, channel, nullIf(page, '') as page_url_path, 1 as views, 0 as entries, 0 as exits
  from chosen array join viewed_pages as page
  union all
  select date, site, geo_country, device_type, channel, entry_page, 0, 1, 0 from chosen
  union all
  select date, site, geo_country, device_type, channel, exit_page, 0, 0, 1 from chosen
uuid: d7aee03c-762e-58ac-b561-fa47d81968a5
metrics:
- {metric_name: Views, expression: sum(views), d3format: ',d'}
- {metric_name: Entries, expression: sum(entries), d3format: ',d'}
- {metric_name: Exits, expression: sum(exits), d3format: ',d'}
columns:
- {column_name: date, verbose_name: Date, type: Date, is_dttm: true}
- {column_name: site, verbose_name: Site, type: String}
- {column_name: geo_country, verbose_name: Country, type: String}
- {column_name: device_type, verbose_name: Device, type: String}
- {column_name: channel, verbose_name: Channel, type: String}
- {column_name: page_url_path, verbose_name: Page, type: String}
version: 1.0.0
database_uuid: 9f2ea926-0930-5f1a-86cc-604bb30e8e7c
