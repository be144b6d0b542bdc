models:
  - name: orders
    description: One row per order, tracked or not. A cancelled one is none.
    columns:
      - name: order_id
        description: "{{ doc('order_id') }}"
        data_tests:
          - machinery.incremental_unique:
              name: unique_orders
              config: { tags: [integrity], meta: { row_key: false } }
      - name: person_id
        description: >-
          The customer whom the order names, else its session's person. NULL if unknown or erased.
      - name: session_id
        description: The session in which it was placed, if any.
      - name: ordered_at
        description: "{{ doc('ordered_at') }}"
      - name: date
        description: "{{ doc('order_date') }}"
      - name: revenue
        description: "{{ doc('order_revenue') }}"
      - name: refunded
        description: All that was refunded of it, on whichever day, in the reporting currency.
      - name: is_tracked
        description: Whether an event placed it.
      - name: traits
        description: >-
          The customer's traits that the var `mart_traits` names, as of the order: `traits['plan']`.
      - name: is_booked
        description: "{{ doc('is_booked') }}"
      - name: amount
        description: "{{ doc('amount') }}"
      - name: currency
        description: "{{ doc('currency') }}"
      - name: products
        description: "{{ doc('order_products') }}"
      - name: tracked_at
        description: "{{ doc('tracked_at') }}"
      - name: guest_id
        description: >-
          The person of its event, if that is a device on which nobody has signed in while the
          order names a customer. The sessions of both share the credit.
