unit_tests:
  - name: daily_kpi_counts_a_user_once_a_day
    model: daily_kpi
    given: &three_sessions
      - input: ref('sessions')
        format: csv
        rows: |
          date,user_id,is_new_user,events,is_bounce,is_converted,revenue,geo_country,campaign
          2025-01-01,a0000000-0000-0000-0000-000000000001,true,1,true,false,0,DE,spring
          2025-01-01,a0000000-0000-0000-0000-000000000001,true,4,false,true,9.5,,spring
          2025-01-01,a0000000-0000-0000-0000-000000000002,false,2,false,false,0,,(not set)
    expect:
      format: csv
      rows: |
        users,new_users,returning_users,sessions,events,bounces,conversions,revenue
        2,1,1,3,7,1,1,9.5

  - name: daily_traffic_keeps_an_unknown_country
    model: daily_traffic
    given: *three_sessions
    expect:
      rows:
        - { geo_country: DE, users: 1, sessions: 1 }
        - { geo_country: null, users: 2, sessions: 2 }

  - name: utm_effectiveness_keeps_untagged_sessions
    model: utm_effectiveness
    given: *three_sessions
    expect:
      format: csv
      rows: |
        campaign,sessions,bounces,conversions,revenue
        spring,1,1,0,0
        spring,1,0,1,9.5
        (not set),1,0,0,0

  - name: top_pages_count_views_entries_and_exits_apart
    model: top_pages_daily
    given: &one_path
      - input: ref('sessions')
        format: csv
        rows: |
          entry_page,exit_page,viewed_pages
          /a,/c,"['/a', '', '/b']"
    expect:
      format: csv
      rows: |
        page_url_path,views,entries,exits
        /a,1,1,0
        ,1,0,0
        /b,1,0,0
        /c,0,0,1

  - name: transitions_pass_over_unknown_pages
    model: page_transitions
    given: *one_path
    expect:
      rows: [{ from_page: /a, to_page: /b, transitions: 1 }]

  - name: weeks_start_on_monday
    model: user_totals
    given:
      - input: ref('sessions')
        rows: [{ date: "2025-01-05" }, { date: "2025-01-06" }]
    expect:
      rows: [{ cohort_week: "2024-12-30", sessions: 2 }]

  - name: retention_counts_weeks_from_the_cohort
    model: retention
    given:
      - input: ref('user_totals')
        format: csv
        rows: |
          cohort_week,active_weeks
          2024-12-30,"['2024-12-30', '2025-01-13']"
          2024-12-30,"['2024-12-30']"
    expect:
      rows: [{ week_number: 0, users: 2 }, { week_number: 2, users: 1 }]

  - name: segments_go_by_the_newest_event_not_the_clock
    model: users
    overrides:
      vars: { lapsed_after_days: 30 }
    given:
      - input: ref('user_totals')
        format: csv
        rows: |
          last_seen_at,sessions,conversions
          2020-01-01 11:59:59,4,1
          2020-01-01 12:00:00,3,1
          2020-01-30 12:00:00,2,0
          2020-01-31 12:00:00,1,0
    expect:
      format: csv
      rows: |
        sessions,segment
        4,lapsed
        3,buyer
        2,returning
        1,new
