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
        expr: sortie_replicas_reachable < sortie_replicas_expected and sortie_catalog_majority == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: The cluster works with fewer replicas than it should have.
          description: >-
            GET /v1/cluster names it. Bring it back, and restart no other until then. If it was stopped for good,
            wait until no run is short of copies, and call DELETE /v1/cluster/replicas/NAME.

      - alert: SortieNoMajority
        expr: sortie_catalog_majority == 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: A replica is without a majority, and answers 503 to calls on jobs.
          description: >-
            Start the other replicas; a new or just upgraded cluster needs all of them. If they run, check that the
            member and peer ports are open between them, and that all have the same secret and version. Keep the data
            directories: the jobs return with the majority, and an empty disk does not count towards it.

      - alert: SortieClockSkew
        expr: abs(sortie_clock_skew_seconds) > 30
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: A replica's clock is over 30 seconds from the time that most agree on.
          description: >-
            Fix the time synchronisation of its machine. One wrong clock expires no job early, but most of them do.

      - alert: SortieDamagedCopies
        expr: sortie_runs_damaged > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: A replica has damaged or missing copies that have not been replaced.
          description: >-
            Check its disk, and stop no other replica. Replacement needs an intact copy in reach and room for it.
            Delete jobs that have no intact copy left, and send them again.

      - alert: SortieRunsShortOfCopies
        expr: sortie_runs_short_of_copies > 0
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: Stored jobs have fewer copies than they asked for, and repair has not caught up.
          description: >-
            Stop no replica. Repair needs a surviving copy, and a replica with free disk that lacks the run, so bring
            the lost replica back or make room. After a scale-down, scale up again onto the same volumes. Delete jobs that
            have lost their only copy, and send them again.

      - alert: SortieDiskNearlyFull
        expr: sortie_disk_used_bytes / sortie_disk_limit_bytes > 0.85
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: A replica has used over 85% of its disk quota.
          description: >-
            Delete jobs that have been fetched, shorten their ttl, or enlarge the volume and sortie.disk-quota. A
            full replica is skipped, and uploads fail once too few have room for their copies.

      - alert: SortieDiskFull
        expr: sum without (call) (increase(sortie_requests_total{outcome="disk_full"}[10m])) > 0
        labels:
          severity: warning
        annotations:
          summary: Requests have been refused for want of disk.
          description: >-
            Make room on the replicas that GET /v1/cluster shows as full. If none is, either one input was larger than
            the room left or something else has filled the volume.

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
          summary: Requests have failed with a server error.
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
            Look for a replica that keeps restarting, or for a damaged run in the logs. A damaged copy is replaced by
            itself, so damage that recurs points to a failing disk.

      - alert: SortieJobsQueued
        expr: sortie_jobs_queued > 0
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: The queue of jobs has not been empty for an hour.
          description: >-
            Check that the running jobs make progress, and delete one that does not. If they do, add replicas. A higher
            sortie.max-running-jobs lets small jobs pass large ones, but adds no capacity.

      - alert: SortieTasksRetrying
        expr: increase(sortie_tasks_retried_total[10m]) > 0
        for: 20m
        labels:
          severity: warning
        annotations:
          summary: Tasks keep failing on a replica, and are run again.
          description: >-
            Its log has the cause, with the job_id. Look for a store that it cannot reach or that throttles it, for a
            lack of memory or disk, and for another replica that keeps restarting.
