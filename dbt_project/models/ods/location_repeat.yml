models:
  - name: location_repeat
    description: >-
      One row per `event_id` that came in several location lines: the best of them. The view
      `location_event` adds the lines that came once, so that ODS stores those only once.
    columns:
      - name: event_id
        description: "{{ doc('event_id') }}"
        data_tests:
          - machinery.incremental_unique:
              name: unique_location_event
              config: { tags: [integrity], meta: { row_key: false } }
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
      - name: faulty_lines
        description: How many of its lines have parse errors.
