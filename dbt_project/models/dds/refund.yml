models:
  - name: refund
    description: >-
      One row per refund, from the order system or else from events. One of a cancelled order is
      here too, and counts as nothing.
    columns:
      - name: id_key
        description: "{{ doc('id_key') }}"
      - name: account
        description: "{{ doc('account') }}"
      - name: order_id
        description: "{{ doc('order_id') }}"
      - name: refunded_at
        description: >-
          When it was made. If its row does not say, the row's version, else the time of an event
          with its amount, else that of the order.
      - name: date
        description: The refund's own day, in the reporting time zone.
      - name: amount
        description: "{{ doc('amount') }}"
      - name: currency
        description: "{{ doc('currency') }}"
      - name: refunded
        description: What counts of it, in the reporting currency, at the rate of its own day.
      - name: excess
        description: How far it goes past what was left of the order.
      - name: excess_currency
        description: The currency of that.
      - name: is_stated
        description: Whether it has an amount of its own, and none from its order.
      - name: has_order
        description: Whether its order is known.
      - name: is_cancelled
        description: Whether its order is cancelled.
      - name: missing_rate
        description: "{{ doc('missing_rate') }}"
      - name: is_unpriced
        description: Whether it names a product whose price nothing gives.
      - name: origin
        description: The file that it came from. Empty for an event.
      - name: landed_at
        description: When that file landed.
