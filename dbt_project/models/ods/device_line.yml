models:
  - name: device_line
    description: >-
      One row per landed device line, typed: accepted, duplicate or rejected. This is the only
      place where a line's JSON is parsed. A rejected line's fields mean nothing.
    data_tests:
      - share_of_rows:
          name: rejected_lines_device
          description: Too many of the stream's unpublished lines were rejected.
          arguments:
            check_name: rejected_lines_device
            stream: device
            failing: error_reason is not null
            row_key: concat(toString(landed_at), '/', ifNull(origin_partition, 0), '/', origin_position)
            shown: [error_reason, origin, origin_position, rejected_raw]
            parts: [path_day, file, landing_day]
            max_share: "{{ var('max_rejected_share') }}"
            min_rows: "{{ var('min_failing_rows') }}"
          config:
            severity: "{{ 'error' if 'rejected_lines' in var('gates') else 'warn' }}"
            tags: [parsing]
            meta: { threshold: "> {{ var('max_rejected_share') }}" }
    columns:
      - name: click_id
        description: "{{ doc('click_id') }}"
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
      - name: previous_id
        description: "{{ doc('previous_id') }}"
      - name: parse_errors
        description: "{{ doc('parse_errors') }}"
      - name: error_reason
        description: "{{ doc('error_reason') }}"
      - name: rejected_raw
        description: "{{ doc('rejected_raw') }}"
      - name: origin
        description: "{{ doc('origin') }}"
      - name: origin_partition
        description: "{{ doc('origin_partition') }}"
      - name: origin_position
        description: "{{ doc('origin_position') }}"
      - name: landed_at
        description: "{{ doc('landed_at') }}"
      - name: identified_at
        description: "{{ doc('identified_at') }}"
      - name: traits
        description: "{{ doc('identify_traits') }}"
