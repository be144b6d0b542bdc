models:
  - name: backend_event
    description: One row per event that your server sent with no page, with the session that it joins.
    columns:
      - name: event_id
        description: "{{ doc('event_id') }}"
      - name: user_id
        description: "{{ doc('user_id') }}"
      - name: person_id
        description: "{{ doc('person_id') }}"
      - name: session_id
        description: The session that its device has open, else one that its person has open, else NULL.
      - name: session_user_id
        description: "{{ doc('session_user_id') }}"
      - name: date
        description: The day of the event, in UTC.
