models:
  - name: order_event
    description: >-
      One row per event that places, repeats or refunds an order. Those of erased people have no
      event, user or person.
    columns:
      - name: order_id
        description: "{{ doc('order_id') }}"
      - name: event_id
        description: "{{ doc('event_id') }}"
      - name: user_id
        description: "{{ doc('user_id') }}"
      - name: person_id
        description: The customer who was signed in, if any.
      - name: event_ts
        description: "{{ doc('event_ts') }}"
      - name: is_refund
        description: Whether it is a refund.
      - name: amount
        description: "{{ doc('amount') }}"
      - name: currency
        description: "{{ doc('currency') }}"
      - name: refund_id
        description: "{{ doc('refund_id') }}"
      - name: products
        description: Product, quantity and price of each item, in `currency`.
