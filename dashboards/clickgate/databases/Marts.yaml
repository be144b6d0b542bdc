database_name: Clickgate marts
sqlalchemy_uri: clickhousedb://default@marts:8123/dm
expose_in_sqllab: true
allow_run_async: false
allow_ctas: false
allow_cvas: false
allow_dml: false
allow_file_upload: false
extra: {allows_virtual_table_explore: true}
uuid: a83b1524-19eb-5280-a0ce-6b5f3238e7d4
version: 1.0.0
