table_name: rows_per_table
main_dttm_col: null
schema: dm
sql: |
  select * from dm.dq_summary
  where check_date = (select max(check_date) from dm.dq_summary) and check_name != 'orphan_events'
uuid: cb2a5a50-974d-52cd-8bc2-ddfa9e3ee400
metrics:
- {metric_name: Rows, expression: 'sumIf(check_value, check_name = ''total_rows'')', d3format: ',d'}
- {metric_name: With errors, expression: 'sumIf(check_value, check_name = ''rows_with_errors'')', d3format: ',d'}
columns:
- {column_name: layer, verbose_name: Layer, is_dttm: false, type: String, groupby: true, filterable: true}
- {column_name: table_name, verbose_name: Table name, is_dttm: false, type: String, groupby: true, filterable: true}
version: 1.0.0
database_uuid: 9f2ea926-0930-5f1a-86cc-604bb30e8e7c
