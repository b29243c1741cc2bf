{{- if not .Values.existingSecret }}
{{- $kept := lookup "v1" "Secret" .Release.Namespace (include "sortie.name" .) | dig "data" dict }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "sortie.name" . }}
  {{- include "sortie.metadata" (dict "root" .) | nindent 2 }}
data:
  {{- $entries := list "cluster-secret" }}
  {{- range .Values.apiKeys }}
  {{- $entries = append $entries (print "api-key-" .) }}
  {{- end }}
  {{- range $entries }}
  {{ . }}: {{ get $kept . | default (randAlphaNum 48 | b64enc) | quote }}
  {{- end }}
{{- end }}
