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
