# Three replicas, Prometheus and Grafana on one machine. See docs/deploying.md.
x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-replica: &replica
  <<: *confined
  # The service "secrets" builds it. Builds of one name by several services would collide.
  image: &image ${SORTIE_IMAGE:-sortie:local}
  # No image is published, and a registry's image of that name would be someone else's.
  pull_policy: never
  depends_on:
    secrets:
      condition: service_completed_successfully
  tmpfs: [/tmp]
  # Without a limit, each replica would take half of the machine's memory.
  mem_limit: ${SORTIE_REPLICA_MEMORY:-1g}
  # More than shutdown-grace and drain-time together.
  stop_grace_period: 100s
  restart: unless-stopped

x-cluster: &cluster
  SORTIE_CLUSTER_MEMBERS: member-1:5701,member-2:5701,member-3:5701
  SORTIE_STORES_FILES_URL: file:/stores/files
  SORTIE_STORES_FILES_READERS: default
  SORTIE_STORES_FILES_WRITERS: default

# The store "files": a volume, unless SORTIE_FILES names a directory of this machine.
x-files: &files ${SORTIE_FILES:-files}:/stores/files

services:
  # Makes the API key and the cluster's secret at the first start.
  secrets:
    <<: *confined
    image: *image
    build: .
    pull_policy: never
    network_mode: none
    healthcheck:
      disable: true
    volumes: ["secrets:/secrets"]
    entrypoint:
      - bash
      - -euc
      - |
        umask 077
        for file in /secrets/sortie.api-keys.default /secrets/sortie.cluster.secret; do
          [ -s $$file ] || od -An -N32 -tx1 /dev/urandom | tr -d ' \n' >$$file
        done

  sortie-1:
    <<: *replica
    environment:
      <<: *cluster
      SORTIE_CLUSTER_ADDRESS: member-1:5701
    networks: {default: {}, members: {aliases: [member-1]}}
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["data-1:/data", "secrets:/secrets:ro", *files]

  sortie-2:
    <<: *replica
    environment:
      <<: *cluster
      SORTIE_CLUSTER_ADDRESS: member-2:5701
    networks: {default: {}, members: {aliases: [member-2]}}
    ports: ["127.0.0.1:8082:8080"]
    volumes: ["data-2:/data", "secrets:/secrets:ro", *files]

  sortie-3:
    <<: *replica
    environment:
      <<: *cluster
      SORTIE_CLUSTER_ADDRESS: member-3:5701
    networks: {default: {}, members: {aliases: [member-3]}}
    ports: ["127.0.0.1:8083:8080"]
    volumes: ["data-3:/data", "secrets:/secrets:ro", *files]

  prometheus:
    <<: *confined
    image: ${PROMETHEUS_IMAGE:-prom/prometheus:v3.5.0}
    command: [--config.file=/etc/prometheus/prometheus.yml, --storage.tsdb.path=/prometheus]
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./src/deploy/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./helm/sortie/files/alerts.yaml:/etc/prometheus/alerts.yaml:ro
      - prometheus:/prometheus
    restart: unless-stopped

  grafana:
    <<: *confined
    image: ${GRAFANA_IMAGE:-grafana/grafana:12.1.1}
    ports: ["127.0.0.1:3000:3000"]
    # All that it shows is provisioned, so it keeps nothing.
    tmpfs: ["/tmp", "/var/lib/grafana:mode=1777"]
    volumes:
      - ./src/deploy/grafana/grafana.ini:/etc/grafana/grafana.ini:ro
      - ./src/deploy/grafana/datasource.yaml:/etc/grafana/provisioning/datasources/sortie.yaml:ro
      - ./src/deploy/grafana/dashboards.yaml:/etc/grafana/provisioning/dashboards/sortie.yaml:ro
      - ./helm/sortie/files/dashboard.json:/etc/grafana/dashboards/sortie.json:ro
    restart: unless-stopped

networks:
  # The member and peer ports, 5701 and 5801, are bound in this network alone, which only the replicas join.
  members:
    internal: true

volumes:
  secrets:
  files:
  data-1:
  data-2:
  data-3:
  prometheus:
