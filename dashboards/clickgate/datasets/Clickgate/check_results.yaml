table_name: check_results
main_dttm_col: checked_at
schema: dq
sql: null
uuid: dad5ad59-7449-55d3-8d72-1db93dadc52d
metrics:
- {metric_name: Results, expression: count(), d3format: ',d'}
columns:
- {column_name: checked_at, is_dttm: true, type: DateTime}
- {column_name: check_name, verbose_name: Check name, is_dttm: false, type: String, groupby: true, filterable: true}
- {column_name: status, verbose_name: Status, is_dttm: false, type: String, groupby: true, filterable: true}
version: 1.0.0
database_uuid: 9f2ea926-0930-5f1a-86cc-604bb30e8e7c
