models:
  - name: browser_event_errors
    description: One row per rejected browser line, with the reason and the place that it came from.
    columns:
      - name: raw
        description: "{{ doc('raw') }}"
      - name: error_reason
        description: "{{ doc('error_reason') }}"
      - name: origin
        description: "{{ doc('origin') }}"
      - name: origin_partition
        description: "{{ doc('origin_partition') }}"
      - name: origin_position
        description: "{{ doc('origin_position') }}"
      - name: landed_at
        description: "{{ doc('landed_at') }}"
