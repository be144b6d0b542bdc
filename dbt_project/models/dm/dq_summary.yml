models:
  - name: dq_summary
    description: One row per date, table and figure, as of that date's last release.
    columns:
      - name: check_date
        description: The date of the release, in the reporting time zone.
      - name: layer
        description: >-
          `stg`, `ods` or `dds`.
      - name: table_name
        description: The table that was counted. Orphans are under `event_without_click`.
      - name: check_name
        description: >-
          `total_rows`, `rows_with_errors` or `orphan_events`.
      - name: check_value
        description: The number of rows.
