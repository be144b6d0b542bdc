models:
  - name: order_row
    description: >-
      One row per accepted row of a file of orders, with what became of it.
    columns:
      - name: id_key
        description: "{{ doc('id_key') }}"
      - name: account
        description: "{{ doc('account') }}"
      - name: order_id
        description: "{{ doc('order_id') }}"
      - name: alternate_key
        description: Its `alternate_id`, spelt as an `id_key`.
      - name: is_refund
        description: >-
          Whether it is a refund: a row below zero that is no discount.
      - name: fate
        description: "{{ doc('fate') }}"
      - name: doubt
        description: Why it can be read in two ways, and what settles that. Empty if it cannot.
      - name: edition
        description: >-
          Its version, its file's date and its load. The rows of an order's greatest edition count.
      - name: is_newest
        description: Whether it is of that edition, and no copy of another row.
      - name: updated_at
        description: When the source last changed the row, if it says.
      - name: file_ends_on
        description: The day of its file's last order.
      - name: file_at
        description: Midnight of `--date`, else of a date in the file's path.
      - name: ordered_at
        description: When the order was placed, or the refund made.
      - name: person_id
        description: The customer whom it names, if any.
      - name: is_erased
        description: Whether an erasure has taken its customer out.
      - name: status
        description: The order's status. Empty for an item that was cancelled alone.
      - name: amount
        description: "{{ doc('amount') }}"
      - name: currency
        description: "{{ doc('currency') }}"
      - name: total
        description: The order's amount by this edition.
      - name: adds_up
        description: Whether the edition's amounts are its items' own.
      - name: tax
        description: The tax that it states, in `currency`.
      - name: shipping
        description: The shipping that it states, in `currency`.
      - name: product_id
        description: The product, if it is an item.
      - name: quantity
        description: How many of the product.
      - name: item_amount
        description: What they cost together, in `currency`.
      - name: refunded_so_far
        description: All that was refunded of the order by then. NULL if it does not say.
      - name: refunded_at
        description: When the last refund was made, if it says.
      - name: mapping
        description: The mapping that read it.
      - name: origin
        description: "{{ doc('origin') }}"
      - name: origin_position
        description: "{{ doc('origin_position') }}"
      - name: landed_at
        description: "{{ doc('landed_at') }}"
