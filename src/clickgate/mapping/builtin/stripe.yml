# Stripe's payments: the Dashboard's export, or the API's charges, one to a line or as a list.
kind: orders
recognised_by:
  - [id, Created*(UTC), Amount, Amount Refunded]
  - [id, object, created, amount, amount_refunded]
rows: data

fields:
  # A payment that was never tried has no id.
  order_id: [id, PaymentIntent ID, "={Status} {Amount} at {Created date (UTC)}"]
  alternate_id: [order_id (metadata), metadata.order_id, PaymentIntent ID, payment_intent]
  ordered_at: [Created date (UTC), Created (UTC), created]
  amount: Amount
  captured_amount: amount_captured
  currency: Currency
  customer_id: [Customer Email, billing_details.email, receipt_email, Customer ID, customer]
  status: ["={Status}, captured: {Captured}", Status]
  refunded_amount: Amount Refunded
  # The API lists the newest refund first.
  refunded_at: [Refunded date (UTC), "refunds.data[0].created"]

optional: [alternate_id, captured_amount, customer_id, refunded_at]

# The API counts in cents, and only it has this field.
smallest_unit: { created: "*" }

# Stripe's gross volume has the payments that succeeded, disputed ones too.
statuses:
  "*, captured: false": no_sale
  paid*: paid
  succeeded*: paid
  partial*refund*: paid
  dispute*: paid
  refund pending*: paid
  refunded*: refunded
  failed*: no_sale
  blocked*: no_sale
  cancel*: no_sale
  incomplete*: no_sale
  pending*: no_sale
  uncaptured*: no_sale
  requires_*: no_sale
