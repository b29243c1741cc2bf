{{- if .Values.dashboard.enabled }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "sortie.name" . }}-dashboard
  labels: {{- include "sortie.labels" . | fromYaml | merge (dict) .Values.dashboard.labels | toYaml | nindent 4 }}
data:
  sortie.json: {{ .Files.Get "files/dashboard.json" | toJson }}
{{- end }}
