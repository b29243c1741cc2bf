apiVersion: v1
kind: Pod
metadata:
  name: {{ include "sortie.name" . }}-test
  {{- $hook := dict "helm.sh/hook" "test" "helm.sh/hook-delete-policy" "before-hook-creation" }}
  {{- include "sortie.metadata" (dict "root" . "labels" (dict "app.kubernetes.io/component" "test") "annotations" $hook) | nindent 2 }}
spec:
  {{- include "sortie.pod" . | nindent 2 }}
  restartPolicy: Never
  activeDeadlineSeconds: 240
  containers:
    - name: test
      {{- include "sortie.container" . | nindent 6 }}
      command:
        - bash
        - -c
        - | {{- .Files.Get "files/test.sh" | nindent 10 }}
      env:
        - name: HOST
          value: {{ include "sortie.name" . }}
        - name: PORT
          value: {{ .Values.service.port | quote }}
        - name: KEY
          valueFrom:
            secretKeyRef: {name: {{ include "sortie.secretName" . | quote }}, key: api-key-{{ first .Values.apiKeys }}}
        {{- if .Values.tls.existingSecret }}
        - name: CERTIFICATE
          valueFrom:
            secretKeyRef: {name: {{ .Values.tls.existingSecret | quote }}, key: tls.crt}
        {{- end }}
      resources:
        requests: {cpu: 10m, memory: 32Mi}
        limits: {cpu: 100m, memory: 32Mi}
