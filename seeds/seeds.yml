# In a pattern, * is any text and | separates alternatives. It must fit the whole value, in any case.
# Each column's meta is what macros/seed_checks.sql holds it to.
# With shows_rows, `clickgate docs` puts the rows on the seed's page, and lists a column's values
# under each description that names it as `seed.column`.
seeds:
  - name: goals
    description: One row per goal. A session that meets one is a conversion, unless its row says otherwise.
    config:
      meta: { is_checked: true, shows_rows: true }
      column_types: { goal: String, match_on: String, pattern: String }
      # So that a table of an earlier version gains is_conversion.
      full_refresh: true
    columns:
      - name: goal
        description: A label for people.
      - &match_on
        name: match_on
        description: >-
          `page` holds the pattern against the path of page views. `event_type` holds it against an
          event's type, and against the tracker's own name for it.
        config: { meta: { regex: page|event_type, must_be: page or event_type } }
      - &pattern
        name: pattern
        description: The text to fit. `*` is any text, and `|` separates alternatives.
      - name: is_conversion
        description: >-
          `false` for a goal that is only reported, in `goal_conversions`. Empty or absent means `true`.
        config:
          meta: { may_be_absent: true, is_optional: true, regex: "(?i)true|false|yes|no|1|0", must_be: true or false }

  - name: bot_patterns
    description: One row per user-agent pattern that marks an event as a bot's, beside the maintained list.
    config: &one_pattern
      meta: { is_checked: true, shows_rows: true }
      column_types: { pattern: String }
    columns:
      - *pattern

  - name: redacted_parameters
    description: One row per pattern for the names of URL parameters whose values no mart shows.
    config: *one_pattern
    columns:
      - *pattern

  - name: not_bot_patterns
    description: >-
      One row per piece of a user agent that is no sign of a bot. It is cut out wherever it stands,
      and the rest is judged.
    config: *one_pattern
    columns:
      - *pattern

  - name: exclusions
    description: >-
      One row per host, IP range or user whose events are left out of the marts. The docs do not show
      its rows, which may be personal data.
    config:
      meta: { is_checked: true }
      column_types: { match_on: String, pattern: String }
    columns:
      - name: match_on
        description: The page's `host`, the `ip` address, or the `user`.
        config: { meta: { regex: host|ip|user, must_be: "host, ip or user" } }
      - name: pattern
        description: >-
          A pattern for the host; an address or a range such as `192.0.2.0/24`; or a pattern for
          `user_custom_id`, or a `user_domain_id`.

  - name: sites
    description: One row per host of your own. A visit from one of them is no referral.
    config:
      meta: { is_checked: true, shows_rows: true }
      column_types: { host: String, site: String }
    columns:
      - name: host
        description: A host such as `shop.example.de`, with or without `www.`.
        config: { meta: { regex: '[\w-]+(\.[\w-]+)*', must_be: a host such as shop.example.de, is_unique: true } }
      - name: site
        description: The name that the marts show. Several hosts may share one.

  - name: ignored_referrers
    description: One row per pattern of hosts that visitors only come back from, after paying or signing in.
    config:
      meta: { is_checked: true, shows_rows: true, match_on: host }
      column_types: { pattern: String }
    columns:
      - name: pattern
        description: Fits a host, and its subdomains with it.

  - name: ignored_ids
    description: One row per text that trackers send when they have no id. It stands for nobody, and for no order.
    config:
      meta: { is_checked: true, shows_rows: true }
      column_types: { id: String }
    columns:
      - name: id
        description: The whole `user_custom_id`, `user_domain_id` or `order_id`, in any letter case.

  - name: click_ids
    description: One row per URL parameter that an ad platform adds to its links.
    config:
      meta: { is_checked: true, shows_rows: true }
      column_types: { parameter: String, source: String, medium: String }
    columns:
      - name: parameter
        description: Its name, in any letter case.
        config: { meta: { regex: "[A-Za-z0-9_-]+", must_be: a parameter's name such as gclid, is_unique: true } }
      - name: source
        description: Fills a missing `utm_source`.
      - name: medium
        description: >-
          Fills a missing `utm_medium`. Leave it empty for an id that unpaid links carry too, which
          then only stands in for a missing referrer.
        config: &optional { meta: { is_optional: true } }

  - name: source_aliases
    description: One row per other name of a source, so that its links and its spend meet.
    config:
      meta: { is_checked: true, shows_rows: true }
      column_types: { alias: String, source: String }
    columns:
      - name: alias
        description: A whole `utm_source`, or the source in a file of spend, in any letter case.
        config: { meta: { is_unique: true } }
      - name: source
        description: The name that the marts show for it.

  - name: funnels
    description: One row per step of a funnel.
    config:
      meta: { is_checked: true, shows_rows: true }
      column_types:
        { funnel: String, step: String, step_name: String, match_on: String, pattern: String }
    columns:
      - name: funnel
        description: The name that the funnel's steps share.
      - name: step
        description: The step's place, from 1 and without gaps.
        config: { meta: { regex: "[0-9]{1,4}", must_be: a whole number } }
      - name: step_name
        description: The step's label in charts.
      - *match_on
      - *pattern

  - name: channel_rules
    description: >-
      One row per rule, after Google Analytics 4's default channel groups. The first rule whose
      patterns all fit gives the channel, and an empty pattern fits anything.
    config:
      meta: { is_checked: true, shows_rows: true }
      column_types:
        priority: String
        channel: String
        source_category: String
        source_pattern: String
        medium_pattern: String
        campaign_pattern: String
    columns:
      - name: priority
        description: Lower numbers are tried first.
        config: { meta: { regex: "[0-9]{1,9}", must_be: a whole number, is_unique: true } }
      - name: channel
        description: The name that the marts show.
      - name: source_category
        description: A category from `source_categories` or `ga4_sources`.
        config: *optional
      - name: source_pattern
        description: Held against the session's `source`.
        config: *optional
      - name: medium_pattern
        description: Held against the session's `medium`.
        config: *optional
      - name: campaign_pattern
        description: Held against the session's `campaign`.
        config: *optional

  - name: source_categories
    description: One row per known source of traffic. These win over `ga4_sources`.
    config:
      meta: { is_checked: true, shows_rows: true }
      column_types: { source: String, source_category: String }
    columns:
      - name: source
        description: >-
          A name, or part of a host, and the longest fit wins. `google` also fits `google.co.uk`,
          but a search engine does not fit its other services, such as `docs.google.com`.
      - name: source_category
        description: The kind of site, as `channel_rules` refers to it.

  - name: ga4_sources
    description: >-
      One row per source in Google's list for the default channel groups of Google Analytics 4, as
      Velir's dbt-ga4 copies it. Your own go in `source_categories`.
    config:
      meta: { shows_rows: true }
      column_types: { source: String, source_category: String }
    columns:
      - name: source
        description: The whole source, in lower case.
      - name: source_category
        description: "`search`, `social`, `video` or `shopping`."
