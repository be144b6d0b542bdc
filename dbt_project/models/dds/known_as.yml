models:
  - name: known_as
    description: >-
      The ids by which each customer is known, and the devices that they have used. A row may come
      more than once. `clickgate erase` and `clickgate export` find a person by it.
    columns:
      - name: kind
        description: >-
          `customer` for an id of theirs, `address` for their trait `email`, `device`, or `visitor` for
          the one address that a device without a customer has given.
      - name: id
        description: The id, the address or the device's `user_id`, in lower case.
      - name: person_id
        description: The customer, as the marts know them.
      - name: untied_id
        description: The same before `customer_tie` is applied, as the other tables of dds know them.
