models:
  - name: click
    description: One row per click, with its device and its place. Either line is enough.
    data_tests:
      - share_of_rows:
          name: missing_device
          description: Too many unpublished clicks have no device line.
          arguments:
            check_name: missing_device
            stream: [geo, device]
            failing: has(ods_parse_errors, 'device_not_found')
            row_key: toString(click_id)
            shown: [click_id, landed_at]
            parts: [event_day]
            dated_by: ref('event')
            max_share: "{{ var('max_missing_share') }}"
            max_rise: "{{ var('max_share_shift') }}"
            min_rows: "{{ var('min_failing_rows') }}"
            waits_for_streams: true
          config:
            severity: "{{ 'error' if 'missing_device' in var('gates') else 'warn' }}"
            tags: [integrity]
            meta: { threshold: "> {{ var('max_missing_share') }}, or the usual share + {{ var('max_share_shift') }}" }
    columns:
      - name: click_id
        description: "{{ doc('click_id') }}"
        data_tests:
          - machinery.incremental_unique:
              name: unique_click
              config: { tags: [integrity], meta: { row_key: false } }
      - name: os
        description: "{{ doc('os') }}"
      - name: os_name
        description: "{{ doc('os_name') }}"
      - name: os_timezone
        description: "{{ doc('os_timezone') }}"
      - name: device_type
        description: "{{ doc('device_type') }}"
      - name: device_is_mobile
        description: "{{ doc('device_is_mobile') }}"
      - name: user_custom_id
        description: "{{ doc('user_custom_id') }}"
      - name: user_domain_id
        description: "{{ doc('user_domain_id') }}"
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
      - name: landed_at
        description: When the click's first geo line landed, or without one its first device line.
      - name: is_streamed
        description: "{{ doc('is_streamed') }}"
      - name: dds_update_ts
        description: "{{ doc('dds_update_ts') }}"
      - name: ods_parse_errors
        description: "{{ doc('ods_parse_errors') }}"
