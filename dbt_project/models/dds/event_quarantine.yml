models:
  - name: event_quarantine
    description: >-
      One row per orphan event that someone accepted. It stays out of `event`, and so of the
      marts, until its click arrives.
    columns:
      - name: event_id
        description: "{{ doc('event_id') }}"
      - name: event_ts
        description: "{{ doc('event_ts') }}"
      - name: event_type
        description: "{{ doc('event_type') }}"
      - name: click_id
        description: "{{ doc('click_id') }}"
      - name: origin
        description: "{{ doc('origin') }}"
      - name: origin_position
        description: "{{ doc('origin_position') }}"
      - name: landed_at
        description: "{{ doc('landed_at') }}"
