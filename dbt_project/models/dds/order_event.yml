models:
  - name: order_event
    description: >-
      One row per event that places, repeats, refunds or cancels an order, or has revenue. Those of
      erased people have no event, user or person.
    columns:
      - name: sent_key
        description: The id that it was sent with, spelt as an `id_key`.
      - name: id_key
        description: "{{ doc('id_key') }}"
      - name: account
        description: "{{ doc('account') }}"
      - name: order_id
        description: "{{ doc('order_id') }}"
      - name: is_ambiguous
        description: Whether it fits several orders equally well.
      - name: event_id
        description: "{{ doc('event_id') }}"
      - name: user_id
        description: "{{ doc('user_id') }}"
      - name: person_id
        description: The customer who was signed in, if any.
      - name: is_anonymous
        description: Whether it names no customer.
      - name: is_backend
        description: "{{ doc('is_backend') }}"
      - name: event_ts
        description: "{{ doc('event_ts') }}"
      - name: event_name
        description: "{{ doc('event_name') }}"
      - name: role
        description: >-
          `order`, `refund` or `cancellation`. Else `excluded` for an excluded visitor's, and
          `uncounted` for a bot's or one that meets no goal.
      - name: amount
        description: "{{ doc('amount') }}"
      - name: currency
        description: "{{ doc('currency') }}"
      - name: tax
        description: The tax that it states, in `currency`.
      - name: shipping
        description: The shipping that it states, in `currency`.
      - name: refund_id
        description: "{{ doc('refund_id') }}"
      - name: products
        description: Product, quantity and price of each item, in `currency`.
      - name: is_listed
        description: Whether those come from a list, and not from its own `product_id`.
