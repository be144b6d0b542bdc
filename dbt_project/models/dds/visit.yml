models:
  - name: visit
    description: >-
      One row per session, and per event that your server sent with no page, each with its person.
      That is the first customer who signed in during it, else the next on that device, else the
      previous, else the device.
    columns:
      - name: visit_id
        description: The id of the first event.
      - name: user_id
        description: "{{ doc('user_id') }}"
      - name: person_id
        description: "{{ doc('person_id') }}"
      - name: is_backend
        description: "{{ doc('is_backend') }}"
      - name: session_id
        description: The session itself, or for a server's event the one that its device has open, if any.
      - name: started_at
        description: When its first event happened.
      - name: ended_at
        description: When the last of the device's own events happened.
      - name: pairs
        description: >-
          For each of its orders that the books have, the customer by the tracker and by the books.
