models:
  - name: people
    description: One row per person with a session.
    columns:
      - name: person_id
        description: "{{ doc('person_id') }}"
        data_tests:
          - machinery.incremental_unique:
              name: unique_people
              config: { tags: [integrity], meta: { row_key: false } }
      - name: first_seen_at
        description: When the first session started, on any device.
      - name: last_seen_at
        description: When the last session ended.
      - name: devices
        description: On how many devices the person has sessions.
      - name: sessions
        description: "{{ doc('sessions') }}"
      - name: first_channel
        description: "{{ doc('first_channel') }} {{ doc('channel_values') }}"
      - name: is_customer
        description: Whether the person is a customer id, and not just a device.
      - name: orders
        description: The person's orders, tracked or not.
      - name: revenue
        description: "{{ doc('order_revenue') }}"
      - name: refunded
        description: What was refunded of those orders.
