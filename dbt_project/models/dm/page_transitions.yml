models:
  - name: page_transitions
    description: >-
      One row per day and pair of pages that were viewed one after the other in a session.
    columns:
      - name: date
        description: "{{ doc('date') }}"
      - name: from_page
        description: The page viewed first.
      - name: to_page
        description: The page viewed next; the same one after a reload.
      - name: transitions
        description: How often that happened.
