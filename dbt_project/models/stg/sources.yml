sources:
  - name: stg
    schema: "{{ env_var('CLICKGATE_DB_PREFIX', '') }}stg"
    description: Lines as they came. Append-only, and everything else can be rebuilt from it.
    config:
      loaded_at_field: landed_at
      freshness:
        warn_after: { count: "{{ var('max_source_age_minutes') | as_number }}", period: minute }
    tables:
      - name: browser_raw
        description: One row per landed line of the browser stream.
        data_tests:
          - source_freshness:
              name: freshness_browser
              description: No line has landed for too long.
              config:
                severity: "{{ 'error' if 'freshness' in var('gates') else 'warn' }}"
                tags: [freshness]
                meta: { threshold: "> {{ var('max_source_age_minutes') }}", reads_all_dates: true }
        columns: &raw_columns
          - name: raw
            description: "{{ doc('raw') }}"
          - name: origin
            description: "{{ doc('origin') }}"
          - name: origin_partition
            description: "{{ doc('origin_partition') }}"
          - name: origin_position
            description: "{{ doc('origin_position') }}"
          - name: broker_at
            description: The message's timestamp at the broker, or the date of a table's file.
          - name: mapping
            description: The mapping that made the line from a row of `record_raw`, if any.
          - name: landed_at
            description: "{{ doc('landed_at') }}"
      - name: location_raw
        description: One row per landed line of the location stream.
        data_tests:
          - source_freshness:
              name: freshness_location
              description: No line has landed for too long.
              config:
                severity: "{{ 'error' if 'freshness' in var('gates') else 'warn' }}"
                tags: [freshness]
                meta: { threshold: "> {{ var('max_source_age_minutes') }}", reads_all_dates: true }
        columns: *raw_columns
      - name: device_raw
        description: One row per landed line of the device stream.
        data_tests:
          - source_freshness:
              name: freshness_device
              description: No line has landed for too long.
              config:
                severity: "{{ 'error' if 'freshness' in var('gates') else 'warn' }}"
                tags: [freshness]
                meta: { threshold: "> {{ var('max_source_age_minutes') }}", reads_all_dates: true }
        columns: *raw_columns
      - name: geo_raw
        description: One row per landed line of the geo stream.
        data_tests:
          - source_freshness:
              name: freshness_geo
              description: No line has landed for too long.
              config:
                severity: "{{ 'error' if 'freshness' in var('gates') else 'warn' }}"
                tags: [freshness]
                meta: { threshold: "> {{ var('max_source_age_minutes') }}", reads_all_dates: true }
        columns: *raw_columns
      - name: table_raw
        description: >-
          One row per landed row of orders, customers, ad spend, exchange rates or address ranges,
          under our column names. `record_raw` has it as it came.
        config: { freshness: null }
        columns: *raw_columns
      - name: record_raw
        description: >-
          One row per record that came with a mapping: a flat event, a row of an export, a line of an
          access log, or a row of a table. Its mapping in `stg.mappings` makes the lines of the
          other raw tables from it, as it lands. So no model reads it, and the lineage does not show it.
        config: { freshness: null }
        columns:
          - name: raw
            description: The record as it came. A row of a CSV or Parquet file is kept as JSON.
          - name: origin
            description: "{{ doc('origin') }}"
          - name: origin_partition
            description: "{{ doc('origin_partition') }}"
          - name: origin_position
            description: "{{ doc('origin_position') }}"
          - name: broker_at
            description: The message's timestamp at the broker, or the date of a table's file.
          - name: mapping
            description: The name of the mapping that reads it.
          - name: landed_at
            description: When the record reached STG. Its lines have the same value.
      - name: mappings
        description: One row per mapping, and each time that it was applied in a new form. The newest counts.
        config: { freshness: null }
        columns:
          - name: name
            description: What the `mapping` column of the raw tables calls it.
          - name: definition
            description: Which field of a record goes to which column.
          - name: applied_at
            description: When a load or `clickgate remap` stored it.
      - name: loaded_files
        description: >-
          One row per file that was loaded, and one more each time that it has grown. A file is known
          by its content, so a copy under another name is not loaded again.
        config: { freshness: null }
        columns:
          - name: stream
            description: >-
              What it holds: the lines of `browser`, `location`, `device` or `geo`; `record` for
              events that came with a mapping; or a kind of table, such as `orders`.
          - name: origin
            description: The file's path or URL, as in the `origin` of its lines.
          - name: first_line_hash
            description: The hash by which a later load finds the files that it may repeat or extend.
          - name: content_hash
            description: The hash of all that was read of it.
          - name: content_bytes
            description: The length of that content.
          - name: lines
            description: How many lines or records this load of it landed.
          - name: landed_at
            description: When its batch reached STG, as in the `landed_at` of its lines.
