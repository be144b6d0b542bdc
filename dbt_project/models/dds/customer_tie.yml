models:
  - name: customer_tie
    description: >-
      One row per customer id in the books that is the same person as one in the tracker. An order
      pairs the two, and neither is paired with any further id.
    columns:
      - name: person_id
        description: The person by the books' id.
      - name: same_as
        description: The person by the tracker's id, under which the marts show both.
