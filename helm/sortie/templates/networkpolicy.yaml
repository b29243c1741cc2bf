{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "sortie.name" . }}
  {{- include "sortie.metadata" (dict "root" .) | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "sortie.replicaLabels" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    {{- if include "sortie.isCluster" . }}
    - ports: [{port: 5701}, {port: 5801}]
      from:
        - podSelector:
            matchLabels: {{- include "sortie.replicaLabels" . | nindent 14 }}
    {{- end }}
    - ports: [{port: 8080}]
      {{- with .Values.networkPolicy.clients }}
      from:
        {{- toYaml . | nindent 8 }}
        # The pod of helm test.
        - podSelector:
            matchLabels: {{- include "sortie.releaseLabels" $ | nindent 14 }}
      {{- end }}
    - ports: [{port: 8081}]
      {{- with .Values.networkPolicy.monitors }}
      from: {{- toYaml . | nindent 8 }}
      {{- end }}
{{- end }}
