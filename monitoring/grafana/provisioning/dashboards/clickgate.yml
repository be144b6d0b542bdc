apiVersion: 1
providers:
  - name: clickgate
    type: file
    options: { path: /etc/grafana/dashboards }
