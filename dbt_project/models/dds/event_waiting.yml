models:
  - name: event_waiting
    description: >-
      One row per streamed event whose click has not come, while its grace period lasts. Such an
      event is not in `event` yet.
    columns:
      - name: event_id
        description: "{{ doc('event_id') }}"
      - name: event_ts
        description: "{{ doc('event_ts') }}"
      - name: click_id
        description: "{{ doc('click_id') }}"
      - name: landed_at
        description: "{{ doc('landed_at') }}"
