table_name: release
main_dttm_col: null
schema: dq
sql: null
uuid: 9a2aab74-f7f4-5dd0-a479-5352566e848a
metrics:
- {metric_name: Minutes, expression: 'dateDiff(''minute'', max(released_at), now())', d3format: ',d'}
columns:
- {column_name: run_id, verbose_name: Run id, is_dttm: false, type: String, groupby: true, filterable: true}
version: 1.0.0
database_uuid: 9f2ea926-0930-5f1a-86cc-604bb30e8e7c
