models:
  - name: order_record
    description: >-
      One row per order that the tracker or the order system knows, cancelled ones too. Where both
      do, the order system has the last word.
    columns:
      - name: order_id
        description: "{{ doc('order_id') }}"
      - name: event_id
        description: The event that placed it, which is the first with its id.
      - name: user_id
        description: The device of that event.
      - name: person_id
        description: The customer whom the order system or that event names, if any.
      - name: ordered_at
        description: "{{ doc('ordered_at') }}"
      - name: date
        description: "{{ doc('order_date') }}"
      - name: tracked_at
        description: "{{ doc('tracked_at') }}"
      - name: is_booked
        description: "{{ doc('is_booked') }}"
      - name: is_cancelled
        description: >-
          Whether its status is `cancelled`, or one of `cancelled_statuses`. Its revenue is then
          zero.
      - name: is_erased
        description: Whether an erasure has taken its customer out.
      - name: amount
        description: "{{ doc('amount') }}"
      - name: currency
        description: "{{ doc('currency') }}"
      - name: revenue
        description: "{{ doc('order_revenue') }}"
      - name: tracked_amount
        description: The amount by the tracker.
      - name: tracked_currency
        description: The currency by the tracker.
      - name: tracked_revenue
        description: The tracker's amount in the reporting currency.
      - name: products
        description: "{{ doc('order_products') }}"
      - name: missing_rate
        description: "{{ doc('missing_rate') }}"
