unit_tests:
  - name: sessions_split_only_after_more_than_the_gap
    description: Also that midnight cuts nothing, and that bots and events with no user are left out.
    model: visit
    overrides:
      vars: { session_gap_minutes: 30 }
    given:
      - { input: ref('sign_in'), rows: [] }
      - { input: ref('order_record'), rows: [] }
      - input: ref('event_enriched')
        format: csv
        rows: |
          event_id,user_id,event_ts,is_bot
          e0000000-0000-0000-0000-000000000001,a0000000-0000-0000-0000-000000000001,2025-01-01 23:45:00,false
          e0000000-0000-0000-0000-000000000002,a0000000-0000-0000-0000-000000000001,2025-01-02 00:15:00,false
          e0000000-0000-0000-0000-000000000003,a0000000-0000-0000-0000-000000000001,2025-01-02 00:30:00,true
          e0000000-0000-0000-0000-000000000004,a0000000-0000-0000-0000-000000000001,2025-01-02 00:45:00.000001,false
          e0000000-0000-0000-0000-000000000005,,2025-01-02 00:00:00,false
    expect:
      format: csv
      rows: |
        session_id,ended_at
        e0000000-0000-0000-0000-000000000001,2025-01-02 00:15:00
        e0000000-0000-0000-0000-000000000004,2025-01-02 00:45:00.000001

  - name: a_session_goes_to_its_first_sign_in_else_the_next_else_the_previous
    model: visit
    given:
      - { input: ref('sign_in'), rows: [] }
      - { input: ref('order_record'), rows: [] }
      - input: ref('event_enriched')
        format: csv
        rows: |
          event_id,user_id,event_ts,signed_in_as
          e0000000-0000-0000-0000-000000000001,a0000000-0000-0000-0000-000000000001,2025-01-01 10:00:00,
          e0000000-0000-0000-0000-000000000002,a0000000-0000-0000-0000-000000000001,2025-01-02 10:00:00,c0000000-0000-0000-0000-000000000000
          e0000000-0000-0000-0000-000000000003,a0000000-0000-0000-0000-000000000001,2025-01-02 10:01:00,b0000000-0000-0000-0000-000000000000
          e0000000-0000-0000-0000-000000000004,a0000000-0000-0000-0000-000000000001,2025-01-03 10:00:00,
    expect:
      format: csv
      rows: |
        session_id,person_id
        e0000000-0000-0000-0000-000000000001,c0000000-0000-0000-0000-000000000000
        e0000000-0000-0000-0000-000000000002,c0000000-0000-0000-0000-000000000000
        e0000000-0000-0000-0000-000000000004,b0000000-0000-0000-0000-000000000000
