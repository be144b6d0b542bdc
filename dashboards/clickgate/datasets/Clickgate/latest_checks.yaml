table_name: latest_checks
main_dttm_col: null
schema: dq
sql: |
  select
      check_name,
      if(is_gate, 'gate', 'measure') as kind,
      status,
      round(results.value, 4) as value,
      threshold,
      failing_rows,
      indexOf(['warn', 'fail'], status) * 2 + is_gate as rank
  from dq.check_results as results
  where input_versions != '' and checked_at > now() - interval 30 day
  order by checked_at desc, failing_rows desc
  limit 1 by check_name
uuid: 00d8dd77-dcd2-5c78-9fd7-4edde17bb685
metrics:
- {metric_name: Red gates, expression: countIf(status = 'fail'), d3format: ',d'}
- {metric_name: Warnings, expression: countIf(status = 'warn'), d3format: ',d'}
columns:
- {column_name: check_name, verbose_name: Check name, is_dttm: false, type: String, groupby: true, filterable: true}
- {column_name: kind, verbose_name: Kind, is_dttm: false, type: String, groupby: true, filterable: true}
- {column_name: status, verbose_name: Status, is_dttm: false, type: String, groupby: true, filterable: true}
- {column_name: threshold, verbose_name: Broken if, is_dttm: false, type: String, groupby: true, filterable: true}
- {column_name: value, verbose_name: Value, is_dttm: false, type: Float64, groupby: true, filterable: true}
- {column_name: failing_rows, verbose_name: Failing rows, is_dttm: false, type: Int64, groupby: true,
  filterable: true}
- {column_name: rank, verbose_name: Rank, is_dttm: false, type: Int64, groupby: true, filterable: true}
version: 1.0.0
database_uuid: 9f2ea926-0930-5f1a-86cc-604bb30e8e7c
