models:
  - name: conversion_touches
    description: >-
      One row per conversion and session that led to it: the person's sessions that started within
      `attribution_window_days` before the conversion, and at most
      `max_touches_per_conversion` of them.
    columns:
      - name: user_id
        description: The device of the converting session.
      - name: conversion_session_id
        description: The session that converted.
      - name: date
        description: The date of the converting session.
      - name: revenue
        description: >-
          The converting session's revenue, repeated on each touch: do not sum it.
      - name: session_id
        description: "{{ doc('session_id') }}"
      - name: started_at
        description: "{{ doc('started_at') }}"
      - name: channel
        description: "{{ doc('channel') }} {{ doc('channel_values') }}"
      - name: campaign
        description: "{{ doc('campaign') }}"
      - name: touch_number
        description: The session's place in the journey, from 1.
      - name: touches
        description: How many rows the journey has.
      - name: is_last_non_direct
        description: Whether this is the last session that is not Direct, or the last one if all are.
      - name: later_touches
        description: >-
          {{ doc('later_touches') }} Only those up to the conversion are here. `attribution` credits
          these too.
      - name: touches_cut
        description: >-
          How many more sessions it has than `max_touches_per_conversion`. Repeated on each touch.
      - name: person_id
        description: "{{ doc('person_id') }}"
