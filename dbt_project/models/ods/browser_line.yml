models:
  - name: browser_line
    description: >-
      One row per landed browser line, typed: accepted, duplicate or rejected. This is the only
      place where a line's JSON is parsed. A rejected line's fields mean nothing.
    data_tests:
      - share_of_rows:
          name: rejected_lines_browser
          description: Too many of the stream's unpublished lines were rejected.
          arguments:
            check_name: rejected_lines_browser
            stream: browser
            failing: error_reason is not null
            row_key: concat(toString(landed_at), '/', ifNull(origin_partition, 0), '/', origin_position)
            shown: [error_reason, origin, origin_position, rejected_raw]
            parts: [event_day, path_day, file, landing_day]
            max_share: "{{ var('max_rejected_share') }}"
            min_rows: "{{ var('min_failing_rows') }}"
          config:
            severity: "{{ 'error' if 'rejected_lines' in var('gates') else 'warn' }}"
            tags: [parsing]
            meta: { threshold: "> {{ var('max_rejected_share') }}" }
    columns:
      - name: event_id
        description: "{{ doc('event_id') }}"
      - name: event_ts
        description: "{{ doc('event_ts') }}"
      - name: event_type
        description: "{{ doc('event_type') }}"
      - name: click_id
        description: "{{ doc('click_id') }}"
      - name: browser_name
        description: "{{ doc('browser_name') }}"
      - name: browser_user_agent
        description: "{{ doc('browser_user_agent') }}"
      - name: browser_language
        description: "{{ doc('browser_language') }}"
      - name: properties
        description: "{{ doc('properties') }}"
      - name: event_name
        description: "{{ doc('event_name') }}"
      - name: is_server
        description: "{{ doc('is_server') }}"
      - name: is_provisional
        description: "{{ doc('is_provisional') }}"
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
