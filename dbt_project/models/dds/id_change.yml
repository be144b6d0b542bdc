models:
  - name: id_change
    description: >-
      One row per sign-in after which a device goes by its customer's id, as PostHog's apps do.
    columns:
      - name: click_id
        description: "{{ doc('click_id') }}"
      - name: user_custom_id
        description: "{{ doc('user_custom_id') }}"
      - name: user_id
        description: The device, by the id that it had before.
      - name: changed_at
        description: When the call was made.
