# The Prometheus of docker-compose.yml.
global:
  scrape_interval: 5s
  evaluation_interval: 15s

rule_files:
  - alerts.yaml

scrape_configs:
  - job_name: sortie
    metrics_path: /actuator/prometheus
    static_configs:
      - targets: [sortie-1:8081, sortie-2:8081, sortie-3:8081]
