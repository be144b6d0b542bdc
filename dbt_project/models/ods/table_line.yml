models:
  - name: table_line
    description: >-
      One row per landed row of a table of any kind, typed: accepted, replaced or rejected. A kind
      fills only its own columns.
    columns:
      - name: kind
        description: >-
          What `load --as` named, or `erased_orders` for what an erasure keeps of a tracked order.
      - name: row_key
        description: "{{ doc('row_key') }}"
      - name: version_at
        description: >-
          The row's `updated_at`, else `file_at`, else `landed_at`. The greatest version of a key
          wins.
      - name: file_at
        description: Midnight of `--date`, else of a date in the file's path.
      - name: updated_at
        description: When the source last changed the row, if it says.
      - name: order_id
        description: "{{ doc('order_id') }}"
      - name: customer_id
        description: "{{ doc('customer_id') }}"
      - name: ordered_at
        description: "{{ doc('ordered_at') }}"
      - name: status
        description: The order's status, as the order system spells it.
      - name: amount
        description: An order's amount or a campaign's spend, in `currency`.
      - name: currency
        description: "{{ doc('currency') }}"
      - name: refunded_amount
        description: >-
          All that was refunded of the order. Zero for an empty cell, and NULL if the file has no
          such column.
      - name: refunded_at
        description: When the order was refunded.
      - name: traits
        description: A customer's other columns, by their names in lower case.
      - name: date
        description: The day of the spend or the rate.
      - name: source
        description: The ad platform that charged the spend.
      - name: campaign
        description: "{{ doc('campaign') }}"
      - name: rate
        description: "{{ doc('rate') }}"
      - name: start_ip
        description: "{{ doc('start_ip') }}"
      - name: end_ip
        description: "{{ doc('end_ip') }}"
      - name: country
        description: The country of an address range.
      - name: region
        description: The region of an address range.
      - name: is_erased
        description: Whether an erasure has taken the customer out of this order.
      - name: is_refund
        description: Whether the row names the order that it refunds, or is an erased refund.
      - name: refund_id
        description: "{{ doc('refund_id') }}"
      - name: products
        description: The items of a row of `erased_orders` of format 1.4, as JSON.
      - name: erased_event
        description: What a row of `erased_orders` keeps of its event, as JSON.
      - name: account
        description: "{{ doc('account') }}"
      - name: rate_currency
        description: "{{ doc('rate_currency') }}"
      - name: exact_rate
        description: "{{ doc('exact_rate') }}"
      - name: alternate_id
        description: Another id under which the tracker may know the order.
      - name: campaign_id
        description: "{{ doc('campaign_id') }}"
      - name: product_id
        description: The product, if the row is an item of an order.
      - name: tax
        description: The tax that the row states, in `currency`.
      - name: shipping
        description: The shipping that the row states, in `currency`.
      - name: quantity
        description: How many of the product.
      - name: price
        description: The price of one, in `currency`.
      - name: clicks
        description: "{{ doc('clicks') }}"
      - name: impressions
        description: "{{ doc('impressions') }}"
      - name: row_hash
        description: A short hash of all the row's cells, which tells a copy.
      - name: breakdown
        description: >-
          A hash of the further cells that part a campaign's spend, such as its ad group.
      - name: layout
        description: A hash of the file's column names.
      - name: has_item_amounts
        description: >-
          Whether some order in its file has items of different amounts. Each amount is then an
          item's own.
      - name: file_ends_on
        description: The day of the last `date` or order in its file.
      - name: mapping
        description: The mapping that read it, without the account.
      - name: error_reason
        description: "{{ doc('error_reason') }}"
      - name: rejected_raw
        description: "{{ doc('rejected_raw') }}"
      - name: origin
        description: "{{ doc('origin') }}"
      - name: origin_partition
        description: "{{ doc('origin_partition') }}"
      - name: origin_position
        description: "{{ doc('origin_position') }}"
      - name: landed_at
        description: "{{ doc('landed_at') }}"
