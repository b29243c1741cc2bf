{{/* Some volumes are a directory on a larger disk, whose free space the service would take for its own. */}}
{{- define "sortie.diskQuota" -}}
{{- $size := .Values.persistence.size }}
{{- $mebibytes := mul (regexFind "[0-9]+" $size) (get (dict "Mi" 1 "Gi" 1024 "Ti" 1048576) (regexFind "[MGT]i" $size)) }}
{{- div (mul $mebibytes 4) 5 }}MB
{{- end }}

{{/* Turns a dict of Spring properties into environment variables, and leaves out the empty ones. */}}
{{- define "sortie.variables" -}}
{{- range $name, $value := . }}
{{- if ne (toString $value) "" }}
- name: {{ regexReplaceAll "[.-]" $name "_" | upper }}
  {{- /* A number from a values file is a float, which would print as 1e+06. */}}
  value: {{ kindIs "float64" $value | ternary (int64 $value) $value | quote }}
{{- end }}
{{- end }}
{{- end }}

{{/* The settings that are no secret and the same on all replicas, as environment variables. */}}
{{- define "sortie.settings" -}}
{{- $name := include "sortie.name" . }}
{{- if ne (empty .Values.oidc.issuer) (empty .Values.oidc.audience) }}
{{- fail "oidc.issuer and oidc.audience must be given together." }}
{{- end }}
{{- $derived := dict
  "data-dirs" "/data"
  "shutdown-delay" (print (int .Values.shutdown.delay) "s")
  "shutdown-grace" (print (int .Values.shutdown.grace) "s")
  "oidc.issuer" .Values.oidc.issuer
  "oidc.audience" .Values.oidc.audience
  "oidc.caller-claim" .Values.oidc.callerClaim }}
{{- if include "sortie.isCluster" . }}
{{- $_ := set $derived "cluster.drain-time" (print (int .Values.shutdown.drain) "s") }}
{{- $_ := set $derived "cluster.dns" (printf "%s-peers.%s.svc.%s" $name .Release.Namespace .Values.clusterDomain) }}
{{- end }}
{{- if include "sortie.handsOver" . }}
{{- $_ := set $derived "cluster.hand-over-time" (print (int .Values.shutdown.handOver) "s") }}
{{- $_ := set $derived "cluster.scale-url" (printf "https://kubernetes.default.svc/apis/apps/v1/namespaces/%s/statefulsets/%s/scale" .Release.Namespace $name) }}
{{- $_ := set $derived "cluster.scale-credentials" "/kubernetes" }}
{{- end }}
{{- range $setting, $_ := .Values.settings }}
{{- if or (hasKey $derived $setting) (regexMatch "^(api-keys|callers|stores|cluster.(address|dns|members|peer.?port|pod|scale|secret|size))" $setting) }}
{{- fail (printf "settings.%s cannot be given, because the chart derives it from its other values." $setting) }}
{{- end }}
{{- end }}
{{- $properties := dict "management.opentelemetry.tracing.export.otlp.endpoint" .Values.tracing.endpoint }}
{{- range $setting, $value := mergeOverwrite (dict "disk-quota" (include "sortie.diskQuota" .)) .Values.settings $derived }}
{{- $_ := set $properties (print "sortie." $setting) $value }}
{{- end }}
{{- include "sortie.variables" $properties }}
{{- if .Values.tls.existingSecret }}
{{- /* Under a bundle's name, a variable must spell private-key and reload-on-update as one word each. */}}
{{- include "sortie.variables" (dict
  "server.ssl.bundle" "api"
  "spring.ssl.bundle.pem.api.keystore.certificate" "/tls/tls.crt"
  "spring.ssl.bundle.pem.api.keystore.privatekey" "/tls/tls.key"
  "spring.ssl.bundle.pem.api.reloadonupdate" "true"
  "management.server.ssl.enabled" "false") }}
{{- end }}
{{- end }}

{{/* The settings of a replica in a cluster that Kubernetes fills in when the pod starts. */}}
{{- define "sortie.clusterSettings" -}}
# The pod's host name may still resolve to its previous address. Copies belong to the volume, not to either.
- name: POD_IP
  valueFrom:
    fieldRef: {fieldPath: status.podIP}
- name: SORTIE_CLUSTER_ADDRESS
  value: $(POD_IP):5701
- name: SORTIE_CLUSTER_POD_NAME
  valueFrom:
    fieldRef: {fieldPath: metadata.name}
- name: SORTIE_CLUSTER_SIZE
  valueFrom:
    configMapKeyRef: {name: {{ include "sortie.name" . }}-size, key: size}
{{- if and .Values.autoscaling.enabled (not (hasKey .Values.settings "cluster.max-copies")) }}
# No job may have more copies than the autoscaler leaves replicas.
- name: SORTIE_CLUSTER_MAX_COPIES
  valueFrom:
    configMapKeyRef: {name: {{ include "sortie.name" . }}-size, key: replicas}
{{- end }}
- name: SORTIE_CLUSTER_SECRET
  valueFrom:
    secretKeyRef: {name: {{ include "sortie.secretName" . | quote }}, key: cluster-secret}
{{- end }}

{{/* Takes a list of the context, where the name was given, and the name. */}}
{{- define "sortie.checkCaller" -}}
{{- $values := (first .).Values }}
{{- $caller := last . }}
{{- if hasPrefix "oidc:" $caller }}
{{- if not $values.oidc.issuer }}
{{- fail (printf "%s names %s, which needs oidc.issuer." (index . 1) $caller) }}
{{- end }}
{{- else if not (has $caller $values.apiKeys) }}
{{- fail (printf "%s names %s, who is not in apiKeys." (index . 1) $caller) }}
{{- end }}
{{- end }}
