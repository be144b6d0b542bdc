table_name: retention
main_dttm_col: cohort_week
schema: dm
sql: |
  select
      cohort_week,
      toString(cohort_week) as cohort,
      week_number,
      users / max(users) over (partition by cohort_week) as share
  from dm.retention
uuid: 94f95206-a3a4-59e6-9a21-76d64cecde03
metrics:
- {metric_name: Share of cohort, expression: max(share), d3format: .1%}
columns:
- {column_name: cohort_week, is_dttm: true, type: Date}
- {column_name: cohort, verbose_name: Cohort, is_dttm: false, type: String, groupby: true, filterable: true}
- {column_name: week_number, verbose_name: Week number, is_dttm: false, type: Int64, groupby: true, filterable: true}
version: 1.0.0
database_uuid: 9f2ea926-0930-5f1a-86cc-604bb30e8e7c
