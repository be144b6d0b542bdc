models:
  - name: products_daily
    description: One row per day and product that was viewed or sold.
    columns:
      - name: date
        description: The day of the view or the order, in the reporting time zone.
      - name: product_id
        description: The `product_id` of the event or the item, else the item's `sku`.
      - name: views
        description: Product view events, or page views with a `product_id` if those are more.
      - name: quantity
        description: Units in tracked orders.
      - name: revenue
        description: >-
          Price times quantity, in the reporting currency. It has no shipping, correction or refund.
