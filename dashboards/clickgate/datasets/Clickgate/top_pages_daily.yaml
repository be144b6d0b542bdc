table_name: top_pages_daily
main_dttm_col: date
schema: dm
sql: null
uuid: 1020a69e-eb9e-5c95-95f9-9be2b488fafc
metrics:
- {metric_name: Views, expression: sum(views), d3format: ',d'}
- {metric_name: Entries, expression: sum(entries), d3format: ',d'}
- {metric_name: Exits, expression: sum(exits), d3format: ',d'}
columns:
- {column_name: date, is_dttm: true, type: Date}
- {column_name: page_url_path, verbose_name: Page, is_dttm: false, type: String, groupby: true, filterable: true}
version: 1.0.0
database_uuid: 9f2ea926-0930-5f1a-86cc-604bb30e8e7c
