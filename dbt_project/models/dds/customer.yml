models:
  - name: customer
    description: One row per customer and version, from files of customers and from identify calls.
    columns:
      - name: customer_id
        description: "{{ doc('customer_id') }}"
      - name: person_id
        description: "{{ doc('person_id') }}"
      - name: traits
        description: All that is known of the customer in this version, by names in lower case.
      - name: valid_from
        description: When the version began.
      - name: valid_to
        description: When the next version began. NULL for the current one.
      - name: is_in_file
        description: Whether any file of customers has this customer.
