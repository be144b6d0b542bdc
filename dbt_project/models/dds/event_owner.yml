models:
  - name: event_owner
    description: >-
      One row per event, with whose it is: the customer who was signed in, else its session's person.
      Each click has a row too for each customer that it names, or for none.
      `clickgate erase` and `clickgate export` go by it. Filter it on `user_id`.
    columns:
      - name: event_id
        description: The event. NULL in a click's own rows.
      - name: click_id
        description: Its click.
      - name: user_id
        description: Its device.
      - name: person_id
        description: >-
          Whose it is, before `customer_tie` is applied. NULL if nothing says so, as for a bot. It is
          then theirs who have the rest of its device.
