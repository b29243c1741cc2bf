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
*/}}
{{- define "sortie.selector" -}}
{{ include "sortie.replicaLabels" . }}
sortie/cluster-protocol: "2"
{{- end }}

{{- define "sortie.labels" -}}
{{ include "sortie.releaseLabels" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ print .Chart.Name "-" .Chart.Version | replace "+" "_" }}
{{- end }}

{{/* What every pod's spec has: the restricted Pod Security profile, and where it may run. */}}
{{- define "sortie.pod" -}}
{{- /* This is the token for the Kubernetes API. A cloud's identity webhook mounts one of its own. */ -}}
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
  "cluster.dns" (printf "%s-peers.%s.svc.%s" (include "sortie.name" .) .Release.Namespace .Values.clusterDomain) }}
{{- range $name, $_ := .Values.settings }}
{{- if or (hasKey $derived $name) (regexMatch "^(api-keys|stores|cluster.(address|members|peer.?port|secret|size))" $name) }}
{{- fail (printf "settings.%s cannot be given, because the chart derives it from its other values." $name) }}
{{- end }}
{{- end }}
{{- range $name, $value := mergeOverwrite (dict "disk-quota" (include "sortie.diskQuota" .)) .Values.settings $derived }}
- name: SORTIE_{{ regexReplaceAll "[.-]" $name "_" | upper }}
  {{- /* A number from a values file is a float, which would print as 1e+06. */}}
  value: {{ kindIs "float64" $value | ternary (int64 $value) $value | quote }}
{{- end }}
{{- end }}

{{/* Refuses a change that needs a full stop, or that could take both copies of a run or the majority. */}}
{{- define "sortie.checkChange" -}}
{{- $name := include "sortie.name" . }}
{{- $replicas := int .Values.replicas }}
{{- $set := lookup "apps/v1" "StatefulSet" .Release.Namespace $name }}
{{- $running := dig "spec" "replicas" 0 $set | int }}
{{- if and $set (not (deepEqual $set.spec.selector.matchLabels (include "sortie.selector" . | fromYaml))) }}
{{- fail (printf "This upgrade needs a full stop. First run: kubectl -n %s delete statefulset %s --cascade=foreground. The volumes stay. See CHANGELOG.md." .Release.Namespace $name) }}
{{- end }}
{{- if lt $replicas (sub $running 1) }}
{{- fail (printf "Scale down one replica at a time: first set replicas=%d. See docs/deploying.md." (sub $running 1)) }}
{{- end }}
{{- /* Deleting its claim is the last step in removing a replica. */}}
{{- $claim := printf "data-%s-%d" $name (max $replicas $running) }}
{{- if and (or (not $running) (lt $replicas $running)) (lookup "v1" "PersistentVolumeClaim" .Release.Namespace $claim) }}
{{- fail (printf "The claim %s may still hold jobs. Raise replicas to include it, or finish removing its replica. See docs/deploying.md." $claim) }}
{{- end }}
{{- end }}
