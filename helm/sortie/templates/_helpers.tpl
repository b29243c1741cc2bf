{{/* Short enough for the suffixes that Kubernetes adds to a StatefulSet's name. */}}
{{- define "sortie.name" -}}
{{- contains "sortie" .Release.Name | ternary .Release.Name (print .Release.Name "-sortie") | trunc 52 | trimSuffix "-" }}
{{- end }}

{{- define "sortie.secretName" -}}
{{- .Values.existingSecret | default (include "sortie.name" .) }}
{{- end }}

{{/* Empty for the namespace's default account. */}}
{{- define "sortie.serviceAccountName" -}}
{{- .Values.serviceAccount.name | default (.Values.serviceAccount.create | ternary (include "sortie.name" .) "") }}
{{- end }}

{{/* These two render true, or nothing. */}}
{{- define "sortie.isCluster" -}}
{{- if gt (int .Values.replicas) 1 }}true{{ end }}
{{- end }}

{{- define "sortie.handsOver" -}}
{{- if and (include "sortie.isCluster" .) (int .Values.shutdown.handOver) }}true{{ end }}
{{- end }}

{{/* An upgrade keeps the autoscaler's count. Leaving the field out would reset it to 1. */}}
{{- define "sortie.replicas" -}}
{{- $running := lookup "apps/v1" "StatefulSet" .Release.Namespace (include "sortie.name" .) | dig "spec" "replicas" 0 }}
{{- .Values.autoscaling.enabled | ternary $running 0 | default .Values.replicas | int }}
{{- end }}

{{- define "sortie.scheme" -}}
http{{ if .Values.tls.existingSecret }}s{{ end }}
{{- end }}

{{- define "sortie.releaseLabels" -}}
app.kubernetes.io/name: sortie
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* Selects the replicas, and not the pod of the test. */}}
{{- define "sortie.replicaLabels" -}}
{{ include "sortie.releaseLabels" . }}
app.kubernetes.io/component: replica
{{- end }}

{{/*
Replicas of different protocols cannot form a cluster, so a rolling update from one to the next would wait for ever for its
first pod. A StatefulSet's selector cannot be changed, which makes the API server refuse such an update from any tool.
A standalone replica has no protocol, so it too must stop before a cluster starts.
*/}}
{{- define "sortie.selector" -}}
{{ include "sortie.replicaLabels" . }}
sortie/cluster-protocol: {{ if include "sortie.isCluster" . }}"2"{{ else }}none{{ end }}
{{- end }}

{{- define "sortie.labels" -}}
{{ include "sortie.releaseLabels" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ print .Chart.Name "-" .Chart.Version | replace "+" "_" }}
{{- end }}

{{/*
The labels and annotations of an object. It takes a dict of the context as "root", and optionally the object's own "labels"
and "annotations", which win over the chart's and the common ones.
*/}}
{{- define "sortie.metadata" -}}
{{- $values := .root.Values -}}
labels: {{- mergeOverwrite (dict) $values.commonLabels (include "sortie.labels" .root | fromYaml) (.labels | default dict) | toYaml | nindent 2 }}
{{- with mergeOverwrite (dict) $values.commonAnnotations (.annotations | default dict) }}
annotations: {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}

{{/* What every pod's spec has: the restricted Pod Security profile, and where it may run. */}}
{{- define "sortie.pod" -}}
{{- /* The replicas mount a token only to read their scale. A cloud's identity webhook mounts one of its own. */ -}}
automountServiceAccountToken: false
{{- /* A Service named sortie-something would add variables that read as settings. */}}
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  fsGroupChangePolicy: OnRootMismatch
  {{- with .Values.supplementalGroups }}
  supplementalGroups: {{ toJson . }}
  {{- end }}
  seccompProfile:
    type: RuntimeDefault
{{- with .Values.image.pullSecrets }}
imagePullSecrets: {{- toYaml . | nindent 2 }}
{{- end }}
{{- with .Values.nodeSelector }}
nodeSelector: {{- toYaml . | nindent 2 }}
{{- end }}
{{- with .Values.tolerations }}
tolerations: {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}

{{/* What every container has. */}}
{{- define "sortie.container" -}}
image: {{ print .Values.image.repository ":" (.Values.image.tag | default .Chart.AppVersion) | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]
{{- end }}

{{/* Refuses a change that needs a full stop, or that could take both copies of a run or the majority. */}}
{{- define "sortie.checkChange" -}}
{{- $name := include "sortie.name" . }}
{{- $replicas := include "sortie.replicas" . | int }}
{{- $set := lookup "apps/v1" "StatefulSet" .Release.Namespace $name }}
{{- $running := dig "spec" "replicas" 0 $set | int }}
{{- if and (gt $running 1) (eq $replicas 1) }}
{{- fail "A cluster cannot become a standalone replica. Keep at least 3 replicas, or install another release." }}
{{- end }}
{{- if and $set (not (deepEqual $set.spec.selector.matchLabels (include "sortie.selector" . | fromYaml))) }}
{{- fail (printf "This upgrade needs a full stop. First run: kubectl -n %s delete statefulset %s --cascade=foreground. The volumes stay. See CHANGELOG.md and docs/deploying.md." .Release.Namespace $name) }}
{{- end }}
{{- /* The pods that are to leave run with the previous values, and need the Role of the new ones. */}}
{{- if and (lt $replicas $running) (not (and (include "sortie.handsOver" .) (contains "SORTIE_CLUSTER_SCALE_URL" (toJson $set.spec)))) }}
{{- if lt $replicas (sub $running 1) }}
{{- fail (printf "With shutdown.handOver=0, scale down one replica at a time: first set replicas=%d. See docs/deploying.md." (sub $running 1)) }}
{{- end }}
{{- $previous := printf "data-%s-%d" $name $running }}
{{- if lookup "v1" "PersistentVolumeClaim" .Release.Namespace $previous }}
{{- fail (printf "Finish the previous scale-down first: wait until runsShortOfCopies is 0, and delete the claim %s. See docs/deploying.md." $previous) }}
{{- end }}
{{- end }}
{{- /* A replica that does not run hands nothing over. */}}
{{- $claim := printf "data-%s-%d" $name $replicas }}
{{- if and (not $running) (lookup "v1" "PersistentVolumeClaim" .Release.Namespace $claim) }}
{{- fail (printf "The claim %s may still hold jobs. Raise replicas to include it, or delete it if its replica has left the cluster. See docs/deploying.md." $claim) }}
{{- end }}
{{- end }}
