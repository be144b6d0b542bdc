models:
  - name: dq_summary
    description: One row per date, table and figure, as of that date's last release.
    columns:
      - name: check_date
        description: The date of the release, in the reporting time zone.
      - name: layer
        description: >-
          The database of the table that `dq.release` counted: `stg`, `ods` or `dds`.
      - name: table_name
        description: >-
          The table that was counted. In stg: `browser_raw`, `location_raw`, `device_raw`, `geo_raw`
          and `table_raw`. In ods: `browser_event`, `location_event`, `device_by_click`,
          `geo_by_click` and `table_row`, with their rejects in `browser_event_errors`,
          `location_event_errors`, `device_by_click_errors`, `geo_by_click_errors` and
          `table_row_errors`. In dds: `click`, `event`, `event_waiting` and `event_quarantine`.
          Orphans are under `event_without_click`, which is no table.
      - name: check_name
        description: >-
          What was counted: `total_rows`; `rows_with_errors`, which were rejected, are incomplete,
          or have a field that could not be read; or `orphan_events`, whose click is unknown.
      - name: check_value
        description: The number of rows.
