# The feeds that `clickgate load` with no path, and the DAG `ingest`, load. For example:
#
# feeds:
#   - name: web
#     path: s3://shop-events/ga4/{date:%Y/%m/%d}/
#     mapping: ga4
#     exclude: ["*.tmp.json"]
#     overdue_after_hours: 3
#   - name: orders
#     path: exports/orders_{date}.csv
#     kind: orders
feeds:
