{{- if .Values.serviceAccount.create }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "sortie.serviceAccountName" . | quote }}
  {{- include "sortie.metadata" (dict "root" . "annotations" .Values.serviceAccount.annotations) | nindent 2 }}
automountServiceAccountToken: false
{{- else if .Values.serviceAccount.annotations }}
{{- fail "serviceAccount.annotations needs serviceAccount.create. Annotate an existing service account yourself." }}
{{- end }}
