apiVersion: 1
providers:
  - name: sortie
    type: file
    options:
      path: /etc/grafana/dashboards
