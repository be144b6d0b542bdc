database_name: Clickgate
sqlalchemy_uri: clickhousedb://default@warehouse:8123/default
expose_in_sqllab: false
allow_run_async: false
allow_ctas: false
allow_cvas: false
allow_dml: false
extra: {allows_virtual_table_explore: true}
uuid: 9f2ea926-0930-5f1a-86cc-604bb30e8e7c
version: 1.0.0
