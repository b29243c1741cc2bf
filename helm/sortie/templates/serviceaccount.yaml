{{- if .Values.serviceAccount.create }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "sortie.serviceAccountName" . | quote }}
  labels: {{- include "sortie.labels" . | nindent 4 }}
  {{- with .Values.serviceAccount.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
automountServiceAccountToken: false
{{- else if .Values.serviceAccount.annotations }}
{{- fail "serviceAccount.annotations needs serviceAccount.create. Annotate an existing service account yourself." }}
{{- end }}
