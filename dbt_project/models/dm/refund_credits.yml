models:
  - name: refund_credits
    description: >-
      One row per order, day on which it was refunded, attribution model and touch. A refund is
      shared out as the order's revenue is in `credits`.
    columns:
      - name: date
        description: The day of the refund, in the reporting time zone.
      - name: order_id
        description: "{{ doc('order_id') }}"
      - name: model
        description: "{{ doc('attribution_model') }}"
      - name: touch_number
        description: The touch's place in the order's journey, from 1.
      - name: channel
        description: "{{ doc('credited_channel') }} {{ doc('channel_values') }}"
      - name: source
        description: "{{ doc('source') }} It is `(none)` for an order with no session before it."
      - name: campaign
        description: "{{ doc('credited_campaign') }}"
      - name: refunded
        description: The touch's part of that day's refunds of the order, in the reporting currency.
      - name: account
        description: "{{ doc('account') }}"
