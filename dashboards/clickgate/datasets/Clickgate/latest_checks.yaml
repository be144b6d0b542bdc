table_name: latest_checks
description: One row per check, as last run.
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
      indexOf(['warn', 'error', 'fail'], status) * 2 + is_gate as rank
  from dq.check_verdicts as results
uuid: 00d8dd77-dcd2-5c78-9fd7-4edde17bb685
metrics:
- {metric_name: Red gates, expression: "countIf(kind = 'gate' and status in ('fail', 'error'))", d3format: ',d'}
- {metric_name: Warnings, expression: "countIf(status = 'warn' or kind = 'measure' and status in ('fail', 'error'))", d3format: ',d'}
columns:
- {column_name: check_name, verbose_name: Check name, type: String}
- {column_name: kind, verbose_name: Kind, type: String}
- {column_name: status, verbose_name: Status, type: String}
- {column_name: threshold, verbose_name: Broken if, type: String}
- {column_name: value, verbose_name: Value, type: Float64}
- {column_name: failing_rows, verbose_name: Failing rows, type: Int64}
- {column_name: rank, verbose_name: Rank, type: Int64}
version: 1.0.0
database_uuid: 9f2ea926-0930-5f1a-86cc-604bb30e8e7c
