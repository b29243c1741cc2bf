{{/* Short enough for the suffixes that Kubernetes adds to a StatefulSet's name. */}}
{{- define "sortie.name" -}}
{{- contains "sortie" .Release.Name | ternary .Release.Name (print .Release.Name "-sortie") | trunc 52 | trimSuffix "-" }}
{{- end }}

{{- define "sortie.secretName" -}}
{{- .Values.existingSecret | default (include "sortie.name" .) }}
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

{{- define "sortie.labels" -}}
{{ include "sortie.releaseLabels" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ print .Chart.Name "-" .Chart.Version | replace "+" "_" }}
{{- end }}

{{/* What every pod's spec has: the restricted Pod Security profile, and where it may run. */}}
{{- define "sortie.pod" -}}
automountServiceAccountToken: false
{{- /* A Service named sortie-something would add variables that read as settings. */}}
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  fsGroupChangePolicy: OnRootMismatch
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

{{- define "sortie.clusterSize" -}}
{{- .Values.clusterSize | default .Values.replicas | int }}
{{- end }}

{{/* Some volumes are a directory on a larger disk, whose free space the service would take for its own. */}}
{{- define "sortie.diskQuota" -}}
{{- $size := .Values.persistence.size }}
{{- $mebibytes := mul (regexFind "[0-9]+" $size) (get (dict "Mi" 1 "Gi" 1024 "Ti" 1048576) (regexFind "[MGT]i" $size)) }}
{{- div (mul $mebibytes 4) 5 }}MB
{{- end }}

{{/* The settings that are no secret and the same on all replicas, as environment variables. */}}
{{- define "sortie.settings" -}}
{{- $derived := dict
  "data-dirs" "/data"
  "shutdown-delay" (print (int .Values.shutdown.delay) "s")
  "shutdown-grace" (print (int .Values.shutdown.grace) "s")
  "cluster.drain-time" (print (int .Values.shutdown.drain) "s")
  "cluster.size" (include "sortie.clusterSize" .)
  "cluster.dns" (printf "%s-peers.%s.svc.%s" (include "sortie.name" .) .Release.Namespace .Values.clusterDomain) }}
{{- range $name, $_ := .Values.settings }}
{{- if or (hasKey $derived $name) (regexMatch "^(api-keys|cluster.(address|members|secret))" $name) }}
{{- fail (printf "settings.%s cannot be given, because the chart derives it from its other values." $name) }}
{{- end }}
{{- end }}
{{- range $name, $value := mergeOverwrite (dict "disk-quota" (include "sortie.diskQuota" .)) .Values.settings $derived }}
- name: SORTIE_{{ regexReplaceAll "[.-]" $name "_" | upper }}
  {{- /* A number from a values file is a float, which would print as 1e+06. */}}
  value: {{ kindIs "float64" $value | ternary (int64 $value) $value | quote }}
{{- end }}
{{- end }}

{{/* Refuses a change of scale that could take both copies of a run, or the majority. */}}
{{- define "sortie.checkScale" -}}
{{- $replicas := int .Values.replicas }}
{{- $size := int (include "sortie.clusterSize" .) }}
{{- if not (has (sub $size $replicas | int) (list 0 1)) }}
{{- fail "clusterSize must be 0, replicas, or one more than replicas." }}
{{- end }}
{{- $set := lookup "apps/v1" "StatefulSet" .Release.Namespace (include "sortie.name" .) }}
{{- $running := dig "spec" "replicas" 0 $set | int }}
{{- range dig "spec" "template" "spec" "containers" list $set }}{{ range .env }}
{{- if and (eq .name "SORTIE_CLUSTER_SIZE") (lt $replicas $running) (ne (int .value) $running) }}
{{- fail "Finish the last scale-down first, with clusterSize=0. See docs/kubernetes.md." }}
{{- end }}
{{- end }}{{ end }}
{{- if and $running (gt $replicas (add1 $running | int)) }}
{{- fail "Scale up one replica at a time, so that the new ones are no majority." }}
{{- end }}
{{- if and (lt $replicas $running) (ne $size $running) }}
{{- fail (printf "Scale down one replica at a time: first set replicas=%d and clusterSize=%d. See docs/kubernetes.md." (sub $running 1) $running) }}
{{- end }}
{{- end }}
