apiVersion: v1
kind: Service
metadata:
  name: {{ include "sortie.name" . }}
  {{- include "sortie.metadata" (dict "root" . "annotations" .Values.service.annotations) | nindent 2 }}
spec:
  type: {{ .Values.service.type }}
  selector: {{- include "sortie.replicaLabels" . | nindent 4 }}
  ports:
    - {name: http, port: {{ .Values.service.port }}, targetPort: http, appProtocol: {{ include "sortie.scheme" . }}}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ include "sortie.name" . }}-peers
  {{- include "sortie.metadata" (dict "root" . "labels" (dict "app.kubernetes.io/component" "peers")) | nindent 2 }}
spec:
  clusterIP: None
  # Replicas must find each other before any of them can be ready.
  publishNotReadyAddresses: true
  selector: {{- include "sortie.replicaLabels" . | nindent 4 }}
  ports:
    {{- if include "sortie.isCluster" . }}
    - {name: member, port: 5701, targetPort: member, appProtocol: tcp}
    - {name: peer, port: 5801, targetPort: peer, appProtocol: tcp}
    {{- end }}
    - {name: management, port: 8081, targetPort: management, appProtocol: http}
