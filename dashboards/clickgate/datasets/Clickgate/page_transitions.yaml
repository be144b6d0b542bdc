table_name: page_transitions
main_dttm_col: date
schema: dm
sql: null
uuid: 91388378-76ab-5e7d-87fd-10555107bb8d
metrics:
- {metric_name: Transitions, expression: sum(transitions), d3format: ',d'}
columns:
- {column_name: date, is_dttm: true, type: Date}
- {column_name: from_page, verbose_name: From page, is_dttm: false, type: String, groupby: true, filterable: true}
- {column_name: to_page, verbose_name: To page, is_dttm: false, type: String, groupby: true, filterable: true}
version: 1.0.0
database_uuid: 9f2ea926-0930-5f1a-86cc-604bb30e8e7c
