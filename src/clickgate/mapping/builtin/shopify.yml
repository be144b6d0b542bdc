# Shopify's export of orders. It has a row for each item, and the order's own columns in the first.
kind: orders
recognised_by: [[Name, Financial Status, Lineitem *]]

fields:
  order_id: Name
  alternate_id: Id
  ordered_at: Created at
  amount: Total
  currency: Currency
  tax: Taxes
  shipping: Shipping
  customer_id: [Email, Phone]
  status: Financial Status
  # A cancelled order may still say `paid`.
  cancelled_at: Cancelled at
  refunded_amount: Refunded Amount
  product_id: [Lineitem sku, Lineitem name]
  quantity: Lineitem quantity
  price: Lineitem price

optional: [alternate_id, tax, shipping, customer_id, product_id, quantity, price]

# Shopify's sales report counts an order when it is placed, paid or not.
statuses: { pending: confirmed, authorized: confirmed, expired: confirmed, due: confirmed, unpaid: confirmed }
