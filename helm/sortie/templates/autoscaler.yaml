{{- if .Values.autoscaling.enabled }}
{{- if not (include "sortie.handsOver" .) }}
{{- fail "autoscaling needs at least 3 replicas, and shutdown.handOver above 0." }}
{{- end }}
{{- if lt (int .Values.autoscaling.maxReplicas) (int .Values.replicas) }}
{{- fail "autoscaling.maxReplicas must be at least replicas, which is the minimum." }}
{{- end }}
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: {{ include "sortie.name" . }}
  {{- include "sortie.metadata" (dict "root" .) | nindent 2 }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: StatefulSet, name: {{ include "sortie.name" . }}}
  minReplicas: {{ .Values.replicas }}
  maxReplicas: {{ .Values.autoscaling.maxReplicas }}
  metrics:
    # Every replica reports the queue of the whole cluster, so their average is its length.
    - type: Pods
      pods:
        metric: {name: sortie_jobs_queued}
        target: {type: AverageValue, averageValue: {{ .Values.autoscaling.queuedJobs | int | quote }}}
  behavior: {{- toYaml .Values.autoscaling.behavior | nindent 4 }}
{{- end }}
