models:
  - name: orders
    description: One row per order, tracked or not. A cancelled one is none.
    data_tests:
      - machinery.incremental_unique:
          name: unique_orders
          arguments: { column_name: "(account, order_id)", by: order_id }
          config: { tags: [integrity], meta: { row_key: false } }
    columns:
      - name: order_id
        description: "{{ doc('order_id') }}"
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
          The person of its event, if that is not its customer, as at a clerk's till. The order's
          session is then a touch all the same.
      - name: account
        description: "{{ doc('account') }}"
      - name: tax
        description: "{{ doc('tax') }}"
      - name: shipping
        description: "{{ doc('shipping') }}"
