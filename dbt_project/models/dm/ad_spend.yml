models:
  - name: ad_spend
    description: >-
      One row per day, source and campaign with spend, under the channel and the spelling that most
      of the campaign's sessions have.
    columns:
      - name: date
        description: The day, as the ad platform counts it.
      - name: has_sessions
        description: >-
          Whether any session has this source and campaign. If none has, the channel is that of a
          paid click.
      - name: channel
        description: "{{ doc('channel') }}"
      - name: source
        description: "{{ doc('source') }}"
      - name: campaign
        description: "{{ doc('campaign') }}"
      - name: spend
        description: "{{ doc('spend') }}"
      - name: campaign_key
        description: Source and campaign in lower case, by which spend meets sessions.
