models:
  - name: browser_repeat
    description: >-
      One row per `event_id` that came in several browser lines: the best of them. The view
      `browser_event` adds the lines that came once, so that ODS stores those only once.
    columns:
      - name: event_id
        description: "{{ doc('event_id') }}"
        data_tests:
          - machinery.incremental_unique:
              name: unique_browser_event
              config: { tags: [integrity], meta: { row_key: false } }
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
