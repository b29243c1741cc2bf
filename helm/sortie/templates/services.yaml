apiVersion: v1
kind: Service
metadata:
  name: {{ include "sortie.name" . }}
  labels: {{- include "sortie.labels" . | nindent 4 }}
  {{- with .Values.service.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  type: {{ .Values.service.type }}
  selector: {{- include "sortie.replicaLabels" . | nindent 4 }}
  ports:
    - {name: http, port: {{ .Values.service.port }}, targetPort: http, appProtocol: http}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ include "sortie.name" . }}-peers
  labels:
    {{- include "sortie.labels" . | nindent 4 }}
    app.kubernetes.io/component: peers
spec:
  clusterIP: None
  # Replicas must find each other before any of them can be ready.
  publishNotReadyAddresses: true
  selector: {{- include "sortie.replicaLabels" . | nindent 4 }}
  ports:
    - {name: member, port: 5701, targetPort: member, appProtocol: tcp}
    - {name: peer, port: 5801, targetPort: peer, appProtocol: tcp}
    - {name: management, port: 8081, targetPort: management, appProtocol: http}
