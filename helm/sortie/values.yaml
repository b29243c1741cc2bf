# docs/deploying.md explains these. values.schema.json refuses names that are not here.

image:
  # No image is published: build the Dockerfile, and push it to where your nodes can pull it.
  repository: sortie
  # Empty for the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# One for a standalone replica. A cluster has at least three, because every call on jobs needs a majority.
replicas: 3
# Adds replicas, beyond `replicas`, while jobs are queued. It needs an adapter that serves sortie_jobs_queued as a pod metric.
autoscaling:
  enabled: false
  maxReplicas: 6
  # The length of the queue above which replicas are added, and below which they are removed.
  queuedJobs: 2
  # As in a HorizontalPodAutoscaler. Each replica that leaves must hand over its copies, so they leave slowly.
  behavior:
    scaleUp:
      stabilizationWindowSeconds: 60
      policies: [{type: Pods, value: 2, periodSeconds: 120}]
    scaleDown:
      stabilizationWindowSeconds: 900
      policies: [{type: Pods, value: 1, periodSeconds: 900}]
# The setting cluster.size: how many replicas found the cluster, and make do without a missing one; 0 for replicas.
clusterSize: 0
clusterDomain: cluster.local

# The callers. Each gets a key, in the Secret's entry api-key-NAME. An entry may hold several, as OLD,NEW.
apiKeys: [default]
# A Secret with those entries and cluster-secret. Empty to have one generated.
existingSecret: ""
# Bearer tokens of an OpenID provider, beside the keys. Their callers are named oidc:NAME.
oidc:
  issuer: ""
  audience: ""
  # Empty for the service's default.
  callerClaim: ""
# Limits by caller, such as {default: {diskQuota: 10GB}, "oidc:someone": {diskQuota: 500MB}}.
callers: {}

tls:
  # A Secret with tls.crt and tls.key, with which the API serves HTTPS. Probes and metrics stay on plain HTTP.
  existingSecret: ""

tracing:
  # Where traces go by OTLP over HTTP, such as http://collector:4318/v1/traces.
  endpoint: ""

# The places that jobs may read and write, by a name of lower-case letters and digits. For example:
#   lake:
#     url: s3://bucket/prefix
#     region: eu-west-1
#     # Only for another service than AWS.
#     endpoint: https://s3.example.com
#     pathStyle: true
#     # Without a Secret, the credentials are those of serviceAccount.
#     existingSecret: lake-keys
#     accessKeyEntry: access-key
#     secretKeyEntry: secret-key
#     # Names in apiKeys, oidc:NAME or "*". Nobody, if left out.
#     readers: ["*"]
#     writers: [default]
#   files:
#     # All replicas mount it, so it must be ReadWriteMany, or ReadOnlyMany without writers.
#     existingClaim: shared-files
#     subPath: exports
#     readers: [default]
stores: {}

# The replicas' identity towards Kubernetes and S3.
serviceAccount:
  create: true
  # Empty for the release's name if it is created, and otherwise for the namespace's default account.
  name: ""
  annotations: {}
rbac:
  # A Role that lets the service account read the scale of the StatefulSet, by which a pod tells a scale-down from a restart.
  create: true
# Further groups of the replicas' user, such as the one that owns a store's files.
supplementalGroups: []

# Sort memory is about half of the memory limit. Threads follow the CPU limit or, without one, the node's cores.
resources:
  requests:
    cpu: "1"
  limits:
    memory: 2Gi

# One volume a replica. The disk quota is 80% of its size.
persistence:
  size: 20Gi
  # Empty for the default class.
  storageClass: ""

# In seconds. The pods' grace period is their sum and 30 more.
shutdown:
  # Requests are still accepted, while the Service drops the pod.
  delay: 5
  # Running requests finish.
  grace: 30
  # Work for other replicas finishes.
  drain: 60
  # In a scale-down only: the others take over the replica's copies. With 0 they do not, and the pods get no token.
  handOver: 600

# Further settings, without "sortie.", such as max-job-ttl: 7d, max-running-jobs: 4 or cluster.repair-delay: 5m.
settings: {}
# Further environment variables, as in a container's spec.
extraEnv: []
# Further volumes, and where the replicas mount them, as in a pod's spec.
extraVolumes: []
extraVolumeMounts: []

# For every object of the chart.
commonLabels: {}
commonAnnotations: {}

service:
  type: ClusterIP
  port: 8080
  annotations: {}

# Only replicas reach the member and peer ports. The lists hold NetworkPolicy peers; an empty one admits everyone.
# Outgoing connections, as to S3, are not restricted.
networkPolicy:
  enabled: true
  # Who reaches the API.
  clients: []
  # Who reaches the probes and metrics, which need no key.
  monitors: []

# Whether replicas are on different nodes: preferred or required.
antiAffinity: preferred
topologyKey: kubernetes.io/hostname
nodeSelector: {}
tolerations: []
priorityClassName: ""
podLabels: {}
podAnnotations: {}

ingress:
  enabled: false
  className: ""
  # Sortie is served at the root of each.
  hosts: []
  # A Secret with the certificate for those names.
  tlsSecret: ""
  # The chart adds what ingress-nginx needs. For another controller, see "Behind a proxy" in docs/operating.md.
  annotations: {}

# Needs the Gateway API.
httpRoute:
  enabled: false
  parentRefs: []
  hostnames: []

# These two need the Prometheus Operator. The labels are for its selectors.
serviceMonitor:
  enabled: false
  interval: 15s
  labels: {}
prometheusRule:
  enabled: false
  labels: {}

# A ConfigMap for Grafana's dashboard sidecar.
dashboard:
  enabled: false
  labels:
    grafana_dashboard: "1"
