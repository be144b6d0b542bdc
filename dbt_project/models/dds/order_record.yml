models:
  - name: order_record
    description: >-
      One row per order that the tracker or the order system knows, cancelled ones too. Where both
      do, the order system has the last word.
    columns:
      - name: id_key
        description: "{{ doc('id_key') }}"
      - name: account
        description: "{{ doc('account') }}"
      - name: order_id
        description: "{{ doc('order_id') }}"
      - name: event_id
        description: The event that placed it, which is the first with its id.
      - name: user_id
        description: The device of that event.
      - name: person_id
        description: The customer whom the order system or that event names, if any.
      - name: booked_as
        description: The customer whom the order system names, if any.
      - name: is_anonymous
        description: Whether its event names no customer.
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
          Whether a row or an event has cancelled it, or its vendor does not count it as a sale. Its
          revenue is then zero.
      - name: is_erased
        description: Whether an erasure has taken its customer out.
      - name: amount
        description: "{{ doc('amount') }}"
      - name: currency
        description: "{{ doc('currency') }}"
      - name: status
        description: The newest status in the order system.
      - name: mapping
        description: The mapping that read its newest row.
      - name: rate
        description: "{{ doc('rate') }}"
      - name: tax
        description: "{{ doc('tax') }}"
      - name: shipping
        description: "{{ doc('shipping') }}"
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
      - name: priced_items
        description: The items that have a price, in `currency`, for a refund that lacks one.
      - name: doubt
        description: Why it can be read in two ways, and what settles that. Empty if it cannot.
      - name: missing_rate
        description: "{{ doc('missing_rate') }}"
