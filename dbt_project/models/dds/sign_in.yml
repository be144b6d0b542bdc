models:
  - name: sign_in
    description: One row per identify or alias call that names a customer.
    columns:
      - name: click_id
        description: "{{ doc('click_id') }}"
      - name: user_id
        description: "{{ doc('user_id') }}"
      - name: person_id
        description: "{{ doc('person_id') }}"
      - name: customer_id
        description: "{{ doc('customer_id') }}"
      - name: signed_in_at
        description: When the call was made.
      - name: traits
        description: What the call says of the customer, by names in lower case.
