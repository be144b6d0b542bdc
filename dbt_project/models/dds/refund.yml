models:
  - name: refund
    description: One row per refund, from the order system or else from events.
    columns:
      - name: order_id
        description: "{{ doc('order_id') }}"
      - name: refunded_at
        description: >-
          When it was made. For an order's row without that, its `updated_at`, else its
          `ordered_at`.
      - name: date
        description: The refund's own day, in the reporting time zone.
      - name: amount
        description: "{{ doc('amount') }}"
      - name: currency
        description: "{{ doc('currency') }}"
      - name: refunded
        description: The amount in the reporting currency, at the rate of the refund's day.
      - name: has_order
        description: Whether its order is known.
      - name: missing_rate
        description: "{{ doc('missing_rate') }}"
