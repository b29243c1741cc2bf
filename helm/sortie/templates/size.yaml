{{- /* Apart from the pod template, so that a change of scale restarts nobody. A pod reads it when it starts. */}}
{{- if include "sortie.isCluster" . }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "sortie.name" . }}-size
  {{- include "sortie.metadata" (dict "root" .) | nindent 2 }}
data:
  size: {{ .Values.clusterSize | default .Values.replicas | int | quote }}
  replicas: {{ .Values.replicas | int | quote }}
{{- end }}
