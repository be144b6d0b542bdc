models:
  - name: event
    description: One row per event, from its newest line.
    columns:
      - name: event_id
        data_tests:
          - machinery.incremental_unique:
              name: unique_event
              config: { meta: { row_key: false } }
      - name: click_id
        data_tests:
          - relationships:
              name: orphan_events
              arguments: { to: ref('geo_line'), field: click_id }
              config:
                meta: { row_key: "concat(toString(event_id), '/', toString(click_id))" }
  - name: sessions
    description: One row per click that has events. It converts if its country is among the goals.
