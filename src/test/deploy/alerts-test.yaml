# For promtool test rules. Each case lists all alerts that fire, so it also shows that the others stay quiet.
rule_files:
  - ../../../helm/sortie/files/alerts.yaml
evaluation_interval: 1m
tests:
  - name: a restart passes, and so do errors of clients
    interval: 1m
    input_series:
      - {series: 'sortie_replicas_expected', values: 3x60}
      - {series: 'sortie_replicas_reachable', values: 3x4 2x3 3x50}
      - {series: 'sortie_catalog_majority', values: 1x6 0 1x50}
      - {series: 'up{job="sortie"}', values: 1x4 0x3 1x50}
      - {series: 'sortie_runs_short_of_copies', values: 0x4 9x3 0x50}
      - {series: 'sortie_failovers_total', values: 0x4 3x55}
      - {series: 'sortie_requests_total{call="upload",outcome="client_error"}', values: 0+9x60}
      - {series: 'up{job="other"}', values: 0x60}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 8m
        exp_samples: []
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 14m
        exp_samples: []
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 40m
        exp_samples: []

  - name: one of three stays away
    interval: 1m
    input_series:
      - {series: 'sortie_replicas_expected', values: 3x60}
      - {series: 'sortie_replicas_reachable', values: 2x60}
      - {series: 'sortie_catalog_majority', values: 1x60}
      - {series: 'up{job="sortie"}', values: 0x60}
      - {series: 'sortie_runs_short_of_copies', values: 9x60}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 4m
        exp_samples: []
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 6m
        exp_samples:
          - {labels: '{alertname="SortieReplicaDown"}', value: 1}
          - {labels: '{alertname="SortieReplicaMissing"}', value: 1}
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 31m
        exp_samples:
          - {labels: '{alertname="SortieReplicaDown"}', value: 1}
          - {labels: '{alertname="SortieReplicaMissing"}', value: 1}
          - {labels: '{alertname="SortieRunsShortOfCopies"}', value: 1}

  - name: most replicas are in reach, but too few of those that vote
    interval: 1m
    input_series:
      - {series: 'sortie_replicas_expected', values: 7x10}
      - {series: 'sortie_replicas_reachable', values: 4x10}
      - {series: 'sortie_catalog_majority', values: 0x10}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 6m
        exp_samples:
          - {labels: '{alertname="SortieNoMajority"}', value: 1}

  - name: half are in reach, with most of those that vote
    interval: 1m
    input_series:
      - {series: 'sortie_replicas_expected', values: 6x10}
      - {series: 'sortie_replicas_reachable', values: 3x10}
      - {series: 'sortie_catalog_majority', values: 1x10}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 6m
        exp_samples:
          - {labels: '{alertname="SortieReplicaMissing"}', value: 1}

  - name: a clock is ahead, one is behind, and one is near enough
    interval: 1m
    input_series:
      - {series: 'sortie_replicas_expected', values: 5x20}
      - {series: 'sortie_clock_skew_seconds{instance="a"}', values: 600x20}
      - {series: 'sortie_clock_skew_seconds{instance="b"}', values: -600x20}
      - {series: 'sortie_clock_skew_seconds{instance="c"}', values: 5x20}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 9m
        exp_samples: []
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 11m
        exp_samples:
          - {labels: '{alertname="SortieClockSkew"}', value: 2}

  - name: a damaged copy is replaced, and the next is not
    interval: 1m
    input_series:
      - {series: 'sortie_replicas_expected', values: 3x60}
      - {series: 'sortie_runs_damaged', values: 1x4 0x14 1x40}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 19m
        exp_samples: []
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 36m
        exp_samples:
          - {labels: '{alertname="SortieDamagedCopies"}', value: 1}

  - name: a lone replica is its own majority
    interval: 1m
    input_series:
      - {series: 'sortie_replicas_expected', values: 1x10}
      - {series: 'sortie_replicas_reachable', values: 1x10}
      - {series: 'sortie_catalog_majority', values: 1x10}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 6m
        exp_samples: []

  - name: nothing is scraped
    interval: 1m
    input_series:
      - {series: 'up{job="other"}', values: 1x10}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 4m
        exp_samples: []
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 6m
        exp_samples:
          - {labels: '{alertname="SortieAbsent"}', value: 1}

  - name: the disk fills
    interval: 1m
    input_series:
      - {series: 'sortie_replicas_expected', values: 1x60}
      - {series: 'sortie_disk_limit_bytes', values: 100x60}
      - {series: 'sortie_disk_used_bytes', values: 85x14 90x45}
      - {series: 'sortie_requests_total{call="upload",outcome="disk_full"}', values: 0x29 1x30}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 14m
        exp_samples: []
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 26m
        exp_samples:
          - {labels: '{alertname="SortieDiskNearlyFull"}', value: 1}
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 31m
        exp_samples:
          - {labels: '{alertname="SortieDiskNearlyFull"}', value: 1}
          - {labels: '{alertname="SortieDiskFull"}', value: 1}

  - name: a burst of refusals passes, and a steady stream does not
    interval: 1m
    input_series:
      - {series: 'sortie_replicas_expected', values: 1x60}
      - {series: 'sortie_requests_total{call="upload",outcome="busy"}', values: 0 50x19 51+1x30}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 12m
        exp_samples: []
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 35m
        exp_samples:
          - {labels: '{alertname="SortieRefusingRequests"}', value: 1}

  - name: one server error fires, and clears
    interval: 1m
    input_series:
      - {series: 'sortie_replicas_expected', values: 1x60}
      - {series: 'sortie_requests_total{call="upload",outcome="server_error"}', values: 0x4 1x55}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 4m
        exp_samples: []
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 6m
        exp_samples:
          - {labels: '{alertname="SortieServerErrors"}', value: 1}
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples: []

  - name: failovers go on
    interval: 1m
    input_series:
      - {series: 'sortie_replicas_expected', values: 1x60}
      - {series: 'sortie_failovers_total', values: 0+1x60}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples: []
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 25m
        exp_samples:
          - {labels: '{alertname="SortieFailingOver"}', value: 1}

  - name: a queue that empties and one retried task pass, but not those that last
    interval: 1m
    input_series:
      - {series: 'sortie_replicas_expected', values: 1x130}
      - {series: 'sortie_jobs_queued', values: 3x40 0 2x88}
      - {series: 'sortie_tasks_retried_total', values: 0x4 1x70 1+1x54}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples: []
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 70m
        exp_samples: []
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 110m
        exp_samples:
          - {labels: '{alertname="SortieJobsQueued"}', value: 1}
          - {labels: '{alertname="SortieTasksRetrying"}', value: 1}
