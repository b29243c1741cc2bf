{{- if .Values.dashboard.enabled }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "sortie.name" . }}-dashboard
  {{- include "sortie.metadata" (dict "root" . "labels" .Values.dashboard.labels) | nindent 2 }}
data:
  sortie.json: {{ .Files.Get "files/dashboard.json" | toJson }}
{{- end }}
