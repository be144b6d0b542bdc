table_name: rejected_lines
description: One row per rejected line.
main_dttm_col: landed_date
schema: ods
sql: |
  select 'browser' as stream, error_reason, toDate(landed_at) as landed_date from ods.browser_event_errors
  union all
  select 'location' as stream, error_reason, toDate(landed_at) as landed_date from ods.location_event_errors
  union all
  select 'device' as stream, error_reason, toDate(landed_at) as landed_date from ods.device_by_click_errors
  union all
  select 'geo' as stream, error_reason, toDate(landed_at) as landed_date from ods.geo_by_click_errors
  union all
  select 'table' as stream, error_reason, toDate(landed_at) as landed_date from ods.table_row_errors
uuid: ca337781-0fe0-5ffb-913e-be686a816f9b
metrics:
- {metric_name: Lines, expression: count(), d3format: ',d'}
columns:
- {column_name: landed_date, type: Date, is_dttm: true}
- {column_name: stream, verbose_name: Stream, type: String}
- {column_name: error_reason, verbose_name: Error reason, type: String}
version: 1.0.0
database_uuid: 9f2ea926-0930-5f1a-86cc-604bb30e8e7c
