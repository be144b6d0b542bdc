models:
  - name: location_line
    description: >-
      One row per landed location line, typed: accepted, duplicate or rejected. This is the only
      place where a line's JSON is parsed. A rejected line's fields mean nothing.
    data_tests:
      - share_of_rows:
          name: rejected_lines_location
          description: Too many of the stream's unpublished lines were rejected.
          arguments:
            check_name: rejected_lines_location
            stream: location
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
      - name: event_id
        description: "{{ doc('event_id') }}"
      - name: page_url
        description: "{{ doc('page_url') }}"
      - name: page_url_path
        description: "{{ doc('page_url_path') }}"
      - name: referer_url
        description: "{{ doc('referer_url') }}"
      - name: referer_medium
        description: "{{ doc('referer_medium') }}"
      - name: utm_source
        description: "{{ doc('utm_source') }}"
      - name: utm_medium
        description: "{{ doc('utm_medium') }}"
      - name: utm_campaign
        description: "{{ doc('utm_campaign') }}"
      - name: utm_content
        description: "{{ doc('utm_content') }}"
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
