sources:
  - name: stg
    schema: "{{ env_var('CLICKGATE_DB_PREFIX', '') }}stg"
    description: Lines as they came. Append-only, and everything else can be rebuilt from it.
    tables:
      - name: browser_raw
        description: One row per landed line of the browser stream.
        columns: &raw_columns
          - name: raw
            description: "{{ doc('raw') }}"
          - name: origin
            description: "{{ doc('origin') }}"
          - name: origin_partition
            description: "{{ doc('origin_partition') }}"
          - name: origin_position
            description: "{{ doc('origin_position') }}"
          - name: landed_at
            description: "{{ doc('landed_at') }}"
      - name: location_raw
        description: One row per landed line of the location stream.
        columns: *raw_columns
      - name: device_raw
        description: One row per landed line of the device stream.
        columns: *raw_columns
      - name: geo_raw
        description: One row per landed line of the geo stream.
        columns: *raw_columns
