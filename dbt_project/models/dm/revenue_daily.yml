models:
  - name: revenue_daily
    description: One row per day with an order or a refund. These are the figures to hold against the books.
    columns:
      - name: date
        description: The day, in the reporting time zone.
      - name: orders
        description: The orders of that day, tracked or not.
      - name: revenue
        description: "{{ doc('order_revenue') }}"
      - name: refunds
        description: What was refunded on that day, of any day's orders.
      - name: net_revenue
        description: Revenue less refunds.
