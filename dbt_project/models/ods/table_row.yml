models:
  - name: table_row
    description: >-
      One row per `row_key`: its newest version. The rows that one file has for a day and campaign
      are added up. Which rows of orders and spend count is decided in `dds.order_row` and
      `dds.spend_row`.
    data_tests:
      - lines_add_up:
          name: lines_add_up_table
          description: Landed = accepted + duplicate + rejected.
          arguments:
            landed: source('stg', 'table_raw')
            lines: ref('table_line')
            accepted: ref('table_row')
            rejected: ref('table_row_errors')
          config: { tags: [integrity] }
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
        description: Whether a row of `erased_orders` is a refund.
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
      - name: origin
        description: "{{ doc('origin') }}"
      - name: origin_partition
        description: "{{ doc('origin_partition') }}"
      - name: origin_position
        description: "{{ doc('origin_position') }}"
      - name: landed_at
        description: "{{ doc('landed_at') }}"
      - name: line_count
        description: "{{ doc('line_count') }}"
      - name: is_contradicted
        description: Whether its file has another row of the same key and version, with another amount.
