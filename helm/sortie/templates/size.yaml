{{- /* Apart from the pod template, so that a change of scale restarts nobody. A pod reads it when it starts. */ -}}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "sortie.name" . }}-size
  labels: {{- include "sortie.labels" . | nindent 4 }}
data:
  size: {{ .Values.clusterSize | default .Values.replicas | int | quote }}
