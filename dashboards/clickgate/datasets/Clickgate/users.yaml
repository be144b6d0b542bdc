table_name: users
main_dttm_col: null
schema: dm
sql: null
uuid: 67377e44-8d1c-5d4d-87bc-f63c3878c5b3
metrics:
- {metric_name: Users, expression: count(), d3format: ',d'}
columns:
- {column_name: segment, verbose_name: Segment, is_dttm: false, type: String, groupby: true, filterable: true}
version: 1.0.0
database_uuid: 9f2ea926-0930-5f1a-86cc-604bb30e8e7c
