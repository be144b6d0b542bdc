dashboard_title: Clickgate
slug: clickgate
published: true
uuid: b8f2a99d-4e66-55ba-a427-adc040846574
css: |
  /* A table that is drawn in a tab with no size stays blank, so a hidden tab keeps its width. */
  .dashboard-component-tabs .ant-tabs-tabpane-hidden {
    display: block !important; visibility: hidden; height: 0; overflow: hidden;
  }
  /* The notice above the tabs has its title as its column's name. */
  #CHART-26 + .chart-slice [data-test=slice-header] { display: none; }
  /* On a laptop, the count of filters would leave a tile no room for its title. */
  .chart-slice[data-test-viz-type=big_number_total] .filter-counts { display: none; }
position:
  DASHBOARD_VERSION_KEY: v2
  ROOT_ID: {type: ROOT, id: ROOT_ID, children: [GRID_ID]}
  GRID_ID: {type: GRID, id: GRID_ID, children: [ROW-notice, TABS-all]}
  HEADER_ID: {type: HEADER, id: HEADER_ID, meta: {text: Clickgate}}
  ROW-notice: {type: ROW, id: ROW-notice, children: [CHART-26], meta: {background: BACKGROUND_TRANSPARENT}}
  CHART-26: {type: CHART, id: CHART-26, children: [], meta: {chartId: 26, uuid: ea0a816a-4c92-5ef2-802d-c39a129bd842, width: 12,
      height: 17}}
  TABS-all: {type: TABS, id: TABS-all, children: [TAB-0, TAB-1, TAB-money, TAB-2, TAB-3], meta: {}}
  TAB-0: {type: TAB, id: TAB-0, children: [ROW-0-0, ROW-0-periods, ROW-0-1, ROW-0-2], meta: {text: Overview}}
  ROW-0-0: {type: ROW, id: ROW-0-0, children: [CHART-1, CHART-2, CHART-3, CHART-27, CHART-4, CHART-5], meta: {background: BACKGROUND_TRANSPARENT}}
  CHART-1: {type: CHART, id: CHART-1, children: [], meta: {chartId: 1, uuid: d30826d1-0bb0-50db-b5da-fb3b50a1f8b2, width: 2,
      height: 20}}
  CHART-2: {type: CHART, id: CHART-2, children: [], meta: {chartId: 2, uuid: eb6d474e-bc3b-57a9-a8ec-a2a03d9b9e50, width: 2,
      height: 20}}
  CHART-3: {type: CHART, id: CHART-3, children: [], meta: {chartId: 3, uuid: 56372816-e546-5eb8-b18b-7a3e59b6a9ce, width: 2,
      height: 20}}
  CHART-27: {type: CHART, id: CHART-27, children: [], meta: {chartId: 27, uuid: 35714f9b-c100-5d52-939d-f6be38c91c29, width: 2,
      height: 20}}
  CHART-4: {type: CHART, id: CHART-4, children: [], meta: {chartId: 4, uuid: 21c2ee67-993b-57a5-ac1f-11a99b759ba3, width: 2,
      height: 20}}
  CHART-5: {type: CHART, id: CHART-5, children: [], meta: {chartId: 5, uuid: 1c8f02b1-35e1-5502-9e96-dd7d5c6efa0a, width: 2,
      height: 20}}
  ROW-0-periods: {type: ROW, id: ROW-0-periods, children: [CHART-28], meta: {background: BACKGROUND_TRANSPARENT}}
  CHART-28: {type: CHART, id: CHART-28, children: [], meta: {chartId: 28, uuid: e364b662-e990-5edd-b3a6-023fd9cd9617, width: 12,
      height: 28}}
  ROW-0-1: {type: ROW, id: ROW-0-1, children: [CHART-6, CHART-7], meta: {background: BACKGROUND_TRANSPARENT}}
  CHART-6: {type: CHART, id: CHART-6, children: [], meta: {chartId: 6, uuid: e0a22188-5396-586e-83b4-8e0e5e86329a, width: 7,
      height: 42}}
  CHART-7: {type: CHART, id: CHART-7, children: [], meta: {chartId: 7, uuid: 08e22b56-0918-5b87-88f7-8377a9fec70b, width: 5,
      height: 42}}
  ROW-0-2: {type: ROW, id: ROW-0-2, children: [CHART-8, CHART-9, CHART-29], meta: {background: BACKGROUND_TRANSPARENT}}
  CHART-8: {type: CHART, id: CHART-8, children: [], meta: {chartId: 8, uuid: 93cecd73-0882-5912-bfb6-98a4a42d4381, width: 4,
      height: 45}}
  CHART-9: {type: CHART, id: CHART-9, children: [], meta: {chartId: 9, uuid: 817915f8-dec0-5ed1-a040-0b5659f36312, width: 4,
      height: 45}}
  CHART-29: {type: CHART, id: CHART-29, children: [], meta: {chartId: 29, uuid: b3724ff7-bcc8-5305-a309-3cbe9b385c98, width: 4,
      height: 45}}
  TAB-1: {type: TAB, id: TAB-1, children: [ROW-1-0, ROW-1-1, ROW-1-2], meta: {text: Acquisition and attribution}}
  ROW-1-0: {type: ROW, id: ROW-1-0, children: [CHART-10, CHART-11], meta: {background: BACKGROUND_TRANSPARENT}}
  CHART-10: {type: CHART, id: CHART-10, children: [], meta: {chartId: 10, uuid: c8561157-15b3-5922-9519-4a07b533c794, width: 6,
      height: 55}}
  CHART-11: {type: CHART, id: CHART-11, children: [], meta: {chartId: 11, uuid: 724e3dff-1ec3-5aee-b213-e6955205d325, width: 6,
      height: 55}}
  ROW-1-1: {type: ROW, id: ROW-1-1, children: [CHART-12], meta: {background: BACKGROUND_TRANSPARENT}}
  CHART-12: {type: CHART, id: CHART-12, children: [], meta: {chartId: 12, uuid: 493d7305-e079-5d60-a09b-2b077ade7a27, width: 12,
      height: 55}}
  ROW-1-2: {type: ROW, id: ROW-1-2, children: [CHART-13], meta: {background: BACKGROUND_TRANSPARENT}}
  CHART-13: {type: CHART, id: CHART-13, children: [], meta: {chartId: 13, uuid: 420d97e8-9f4c-59a4-9433-dee13e973699, width: 12,
      height: 70}}
  TAB-money: {type: TAB, id: TAB-money, children: [ROW-money-note, ROW-money-0, ROW-money-1, ROW-money-2, ROW-money-3],
    meta: {text: Money}}
  ROW-money-note: {type: ROW, id: ROW-money-note, children: [MARKDOWN-money], meta: {background: BACKGROUND_TRANSPARENT}}
  ROW-money-0: {type: ROW, id: ROW-money-0, children: [CHART-30, CHART-31, CHART-32, CHART-33, CHART-34], meta: {background: BACKGROUND_TRANSPARENT}}
  CHART-30: {type: CHART, id: CHART-30, children: [], meta: {chartId: 30, uuid: 9476aa4f-c1e2-5618-863f-c528f7a406bd, width: 2,
      height: 20}}
  CHART-31: {type: CHART, id: CHART-31, children: [], meta: {chartId: 31, uuid: 81d50edd-f474-549b-8ab2-3d7ef7ab27ec, width: 2,
      height: 20}}
  CHART-32: {type: CHART, id: CHART-32, children: [], meta: {chartId: 32, uuid: a474fed5-f1a2-5a61-94ea-2081a81f323d, width: 2,
      height: 20}}
  CHART-33: {type: CHART, id: CHART-33, children: [], meta: {chartId: 33, uuid: 6cd4efc4-09d2-5ab8-b251-d8cc948c08e1, width: 2,
      height: 20}}
  CHART-34: {type: CHART, id: CHART-34, children: [], meta: {chartId: 34, uuid: 50d7392c-d369-525f-9051-b5bb57ee485b, width: 4,
      height: 20}}
  ROW-money-1: {type: ROW, id: ROW-money-1, children: [CHART-35], meta: {background: BACKGROUND_TRANSPARENT}}
  CHART-35: {type: CHART, id: CHART-35, children: [], meta: {chartId: 35, uuid: 051ea797-43f8-5cf5-b1ed-9e6c441d1923, width: 12,
      height: 58}}
  ROW-money-2: {type: ROW, id: ROW-money-2, children: [CHART-36], meta: {background: BACKGROUND_TRANSPARENT}}
  CHART-36: {type: CHART, id: CHART-36, children: [], meta: {chartId: 36, uuid: 93c8e891-32f3-5e8c-8139-840be699809e, width: 12,
      height: 70}}
  ROW-money-3: {type: ROW, id: ROW-money-3, children: [CHART-37, CHART-38], meta: {background: BACKGROUND_TRANSPARENT}}
  CHART-37: {type: CHART, id: CHART-37, children: [], meta: {chartId: 37, uuid: 6b4724a7-e105-5842-8942-86e5d64c9434, width: 4,
      height: 65}}
  CHART-38: {type: CHART, id: CHART-38, children: [], meta: {chartId: 38, uuid: d4e59d58-c9f0-5f8c-a88a-1d2b77e3b6ab, width: 8,
      height: 65}}
  TAB-2: {type: TAB, id: TAB-2, children: [ROW-2-0, ROW-2-1, ROW-2-2], meta: {text: Behaviour}}
  ROW-2-0: {type: ROW, id: ROW-2-0, children: [CHART-14, CHART-15], meta: {background: BACKGROUND_TRANSPARENT}}
  CHART-14: {type: CHART, id: CHART-14, children: [], meta: {chartId: 14, uuid: d590cf72-a81e-53dc-add8-a751c2f11da2, width: 6,
      height: 45}}
  CHART-15: {type: CHART, id: CHART-15, children: [], meta: {chartId: 15, uuid: 05c800ab-09fd-54e4-adbe-da585c1e0fb5, width: 6,
      height: 45}}
  ROW-2-1: {type: ROW, id: ROW-2-1, children: [CHART-16, CHART-17], meta: {background: BACKGROUND_TRANSPARENT}}
  CHART-16: {type: CHART, id: CHART-16, children: [], meta: {chartId: 16, uuid: 21a56baa-739a-5c42-ae2a-b2c3ed62ceee, width: 6,
      height: 65}}
  CHART-17: {type: CHART, id: CHART-17, children: [], meta: {chartId: 17, uuid: f5bffc8e-a983-5bf3-8408-ae5386c318dc, width: 6,
      height: 65}}
  ROW-2-2: {type: ROW, id: ROW-2-2, children: [CHART-18], meta: {background: BACKGROUND_TRANSPARENT}}
  CHART-18: {type: CHART, id: CHART-18, children: [], meta: {chartId: 18, uuid: 467670bf-bc84-56ca-9deb-b3ce21c07d7a, width: 12,
      height: 55}}
  TAB-3: {type: TAB, id: TAB-3, children: [ROW-3-0, ROW-3-1, ROW-3-2], meta: {text: Data quality}}
  ROW-3-0: {type: ROW, id: ROW-3-0, children: [CHART-19, CHART-20, CHART-21], meta: {background: BACKGROUND_TRANSPARENT}}
  CHART-19: {type: CHART, id: CHART-19, children: [], meta: {chartId: 19, uuid: 90497ade-96bd-5b7b-9d61-ee7a1b848ce1, width: 4,
      height: 20}}
  CHART-20: {type: CHART, id: CHART-20, children: [], meta: {chartId: 20, uuid: 5577765f-e8c5-51f7-b59b-453254e2d6d2, width: 4,
      height: 20}}
  CHART-21: {type: CHART, id: CHART-21, children: [], meta: {chartId: 21, uuid: 6f78f07c-973b-54a9-9f5f-ea41703b0e2f, width: 4,
      height: 20}}
  ROW-3-1: {type: ROW, id: ROW-3-1, children: [CHART-22, CHART-23], meta: {background: BACKGROUND_TRANSPARENT}}
  CHART-22: {type: CHART, id: CHART-22, children: [], meta: {chartId: 22, uuid: 6ec2902b-1de7-50b4-961d-b301a0ec87e0, width: 7,
      height: 60}}
  CHART-23: {type: CHART, id: CHART-23, children: [], meta: {chartId: 23, uuid: 189ffe21-bd99-5f75-aa34-f15fb0bfb6db, width: 5,
      height: 60}}
  ROW-3-2: {type: ROW, id: ROW-3-2, children: [CHART-24, CHART-25], meta: {background: BACKGROUND_TRANSPARENT}}
  CHART-24: {type: CHART, id: CHART-24, children: [], meta: {chartId: 24, uuid: 8634ff2a-18eb-5f8e-9dff-65f26fcecc8e, width: 7,
      height: 45}}
  CHART-25: {type: CHART, id: CHART-25, children: [], meta: {chartId: 25, uuid: a2bd9e76-8060-583b-83fb-e10d6a7bf933, width: 5,
      height: 45}}
  MARKDOWN-money: {type: MARKDOWN, id: MARKDOWN-money, children: [], meta: {width: 12, height: 11, code: 'All orders, tracked
        or not, as the chosen model credits them. A refund counts on its own day. Return on spend is the revenue, before
        refunds, of the campaigns that have spend, divided by that spend. Choosing a site, country, device or goal keeps
        only the orders that were placed in such a session.'}}
metadata:
  color_scheme: supersetColors
  label_colors: {pass: '#5AC189', warn: '#FCC700', fail: '#E04355', error: '#7B1FA2', skipped: '#B2B2B2', no_reference: '#A1A6BD'}
  cross_filters_enabled: false
  filter_bar_orientation: VERTICAL
  native_filter_configuration:
  - id: NATIVE_FILTER-date
    name: Date
    description: The end date is not included.
    type: NATIVE_FILTER
    filterType: filter_time
    targets:
    - {}
    controlValues: {multiSelect: true, enableEmptyFilter: false}
    defaultDataMask: {extraFormData: {}, filterState: {}, ownState: {}}
    cascadeParentIds: []
    scope: {rootPath: [ROOT_ID], excluded: []}
  - id: NATIVE_FILTER-site
    name: Site
    type: NATIVE_FILTER
    filterType: filter_select
    targets:
    - {datasetUuid: 0820dda5-e10e-520d-a7b6-e22966389a53, column: {name: site}}
    controlValues: {multiSelect: true, enableEmptyFilter: false}
    defaultDataMask: {extraFormData: {}, filterState: {}, ownState: {}}
    cascadeParentIds: []
    scope: {rootPath: [ROOT_ID], excluded: []}
  - id: NATIVE_FILTER-country
    name: Country
    type: NATIVE_FILTER
    filterType: filter_select
    targets:
    - {datasetUuid: e8738bd3-535f-53a1-96e9-052ac8cc4a83, column: {name: geo_country}}
    controlValues: {multiSelect: true, enableEmptyFilter: false}
    defaultDataMask: {extraFormData: {}, filterState: {}, ownState: {}}
    cascadeParentIds: []
    scope: {rootPath: [ROOT_ID], excluded: []}
  - id: NATIVE_FILTER-device
    name: Device
    type: NATIVE_FILTER
    filterType: filter_select
    targets:
    - {datasetUuid: e8738bd3-535f-53a1-96e9-052ac8cc4a83, column: {name: device_type}}
    controlValues: {multiSelect: true, enableEmptyFilter: false}
    defaultDataMask: {extraFormData: {}, filterState: {}, ownState: {}}
    cascadeParentIds: []
    scope: {rootPath: [ROOT_ID], excluded: []}
  - id: NATIVE_FILTER-channel
    name: Channel
    type: NATIVE_FILTER
    filterType: filter_select
    targets:
    - {datasetUuid: e8738bd3-535f-53a1-96e9-052ac8cc4a83, column: {name: channel}}
    controlValues: {multiSelect: true, enableEmptyFilter: false}
    defaultDataMask: {extraFormData: {}, filterState: {}, ownState: {}}
    cascadeParentIds: []
    scope: {rootPath: [ROOT_ID], excluded: []}
  - id: NATIVE_FILTER-goal
    name: Goal
    description: Keeps the sessions that met it. A conversion rate holds them against all sessions.
    type: NATIVE_FILTER
    filterType: filter_select
    targets:
    - {datasetUuid: 22396123-8af8-5163-a904-f4123b2a5f1c, column: {name: goal}}
    controlValues: {multiSelect: true, enableEmptyFilter: false}
    defaultDataMask: {extraFormData: {}, filterState: {}, ownState: {}}
    cascadeParentIds: []
    scope: {rootPath: [ROOT_ID], excluded: []}
  - id: NATIVE_FILTER-model
    name: Attribution model
    type: NATIVE_FILTER
    filterType: filter_select
    targets:
    - {datasetUuid: 1e0956d7-242a-5f6f-ad1f-218f503f44c5, column: {name: model}}
    controlValues: {multiSelect: false, enableEmptyFilter: true}
    defaultDataMask: {extraFormData: {filters: [{col: model, op: IN, val: [last_non_direct]}]}, filterState: {value: [last_non_direct]},
      ownState: {}}
    cascadeParentIds: []
    scope: {rootPath: [TAB-money], excluded: []}
version: 1.0.0
