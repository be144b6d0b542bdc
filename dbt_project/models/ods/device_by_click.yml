models:
  - name: device_by_click
    description: >-
      One row per `click_id` of the device stream. A line without errors beats one with, then the
      line that landed later wins.
    data_tests:
      - lines_add_up:
          name: lines_add_up_device
          description: Landed = accepted + duplicate + rejected.
          arguments:
            landed: source('stg', 'device_raw')
            lines: ref('device_line')
            accepted: ref('device_by_click')
            rejected: ref('device_by_click_errors')
          config: { tags: [integrity] }
    columns:
      - name: click_id
        description: "{{ doc('click_id') }}"
        data_tests:
          - machinery.incremental_unique:
              name: unique_device_by_click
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
      - name: previous_id
        description: "{{ doc('previous_id') }}"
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
      - name: identified_at
        description: "{{ doc('identified_at') }}"
      - name: traits
        description: "{{ doc('identify_traits') }}"
