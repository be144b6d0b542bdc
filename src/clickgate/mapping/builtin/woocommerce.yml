# WooCommerce's table wc_order_stats, on which its Analytics are built, or its table wc_orders.
kind: orders
recognised_by: [[order_id, parent_id, total_sales], [id, parent_order_id, total_amount]]

fields:
  order_id: [order_id, id]
  # A refund is a row of its own, below zero.
  refund_of: [parent_id, parent_order_id]
  ordered_at: date_created_gmt
  updated_at: date_updated_gmt
  amount: [total_sales, total_amount]
  tax: [tax_total, tax_amount]
  shipping: shipping_total
  customer_id: [billing_email, customer_id]
  status: ["={type}/{status}", status]

optional: [updated_at, tax, shipping, customer_id]

# As Analytics has them by default.
statuses:
  # Each of its payments is an order of its own.
  shop_subscription/*: no_sale
  "*completed": completed
  "*processing": processing
  "*on-hold": confirmed
  "*refunded": refunded
  "*cancelled": cancelled
  "*trash": cancelled
  "*pending": no_sale
  "*failed": no_sale
  "*draft": no_sale
