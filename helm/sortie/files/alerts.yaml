# Prometheus rules for one Sortie cluster. docs/monitoring.md says more about each alert.
groups:
  - name: sortie
    rules:
      - alert: SortieReplicaDown
        expr: up{job=~".*sortie.*"} == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: A replica does not answer scrapes.
          description: >-
            Read the end of its log and start it again on the same data directory. If it was killed for want of
            memory, lower sortie.memory or raise the container's limit.

      - alert: SortieAbsent
        expr: absent(sortie_replicas_expected)
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: No replica reports metrics.
          description: >-
            Check that the replicas run, and that Prometheus finds and can reach their management port. No other
            alert can tell their state until it does.

      - alert: SortieReplicaMissing
        expr: sortie_replicas_reachable < sortie_replicas_expected and 2 * sortie_replicas_reachable > sortie_replicas_expected
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: The cluster works with fewer replicas than it should have.
          description: >-
            GET /v1/cluster lists those in reach. Bring the missing one back, and restart no other until then. If it
            was removed on purpose, lower sortie.cluster.size on the rest.

      - alert: SortieNoMajority
        expr: 2 * sortie_replicas_reachable <= sortie_replicas_expected
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: A replica is without a majority, and answers 503 to calls on jobs.
          description: >-
            Start the other replicas. If they run, check that the member port is open between them and that all have
            the same secret. Keep the data directories, as the jobs return with the majority.

      - alert: SortieRunsShortOfCopies
        expr: sortie_runs_short_of_copies > 0
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: Stored jobs have fewer copies than they asked for, and repair has not caught up.
          description: >-
            Stop no replica. Repair needs a surviving copy, and a replica with free disk that lacks the run, so bring
            the lost replica back or make room. Delete jobs that have lost their only copy, and send them again.

      - alert: SortieDiskNearlyFull
        expr: sortie_disk_used_bytes / sortie_disk_limit_bytes > 0.85
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: A replica has used over 85% of its disk quota.
          description: >-
            Delete jobs that have been fetched, shorten their ttl, or enlarge the volume and sortie.disk-quota. One
            full replica fails large uploads to all, as each takes a share.

      - alert: SortieDiskFull
        expr: sum without (call) (increase(sortie_requests_total{outcome="disk_full"}[10m])) > 0
        labels:
          severity: warning
        annotations:
          summary: Requests have been refused for want of disk.
          description: >-
            Compare disk use with the quota on every replica, and make room. If all are well below it, either one
            input was larger than the room left or something else has filled the volume.

      - alert: SortieRefusingRequests
        expr: sum without (call) (increase(sortie_requests_total{outcome="busy"}[5m])) > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Requests keep being refused for want of memory.
          description: >-
            Raise sortie.memory, spread clients over more replicas, or have them send fewer requests at once. If
            memory is full while few bytes move, slow clients hold it, and a higher sortie.min-rate ends them sooner.

      - alert: SortieServerErrors
        expr: sum without (call) (increase(sortie_requests_total{outcome="server_error"}[10m])) > 0
        labels:
          severity: warning
        annotations:
          summary: Requests have failed through a fault of the service.
          description: >-
            Look for ERROR lines with the same job_id in the logs of all replicas. If they name the storage or a
            damaged run, check that disk. Anything else is a bug, to be reported with its stack trace.

      - alert: SortieFailingOver
        expr: increase(sortie_failovers_total[10m]) > 0
        for: 20m
        labels:
          severity: warning
        annotations:
          summary: Downloads keep falling back on other copies.
          description: >-
            Look for a replica that keeps restarting, or for a damaged run in the logs. To replace a damaged copy,
            stop its replica, delete the file that the log names, and start it again.
