models:
  - name: geo_by_click
    description: >-
      One row per `click_id` of the geo stream. A line without errors beats one with, then the
      line that landed later wins.
    data_tests:
      - lines_add_up:
          name: lines_add_up_geo
          description: Landed = accepted + duplicate + rejected.
          arguments:
            landed: source('stg', 'geo_raw')
            lines: ref('geo_line')
            accepted: ref('geo_by_click')
            rejected: ref('geo_by_click_errors')
          config: { tags: [integrity] }
    columns:
      - name: click_id
        description: "{{ doc('click_id') }}"
        data_tests:
          - machinery.incremental_unique:
              name: unique_geo_by_click
              config: { tags: [integrity], meta: { row_key: false } }
      - name: geo_latitude
        description: "{{ doc('geo_latitude') }}"
      - name: geo_longitude
        description: "{{ doc('geo_longitude') }}"
      - name: geo_country
        description: "{{ doc('geo_country') }}"
      - name: geo_timezone
        description: "{{ doc('geo_timezone') }}"
      - name: geo_region_name
        description: "{{ doc('geo_region_name') }}"
      - name: ip_address
        description: "{{ doc('ip_address') }}"
      - name: parse_errors
        description: "{{ doc('parse_errors') }}"
      - name: origin
        description: "{{ doc('origin') }}"
      - name: origin_partition
        description: "{{ doc('origin_partition') }}"
      - name: origin_position
        description: "{{ doc('origin_position') }}"
      - name: landed_at
        description: "{{ doc('landed_at') }}"
      - name: line_count
        description: "{{ doc('line_count') }}"
      - name: first_landed_at
        description: "{{ doc('first_landed_at') }}"
      - name: is_streamed
        description: "{{ doc('is_streamed') }}"
