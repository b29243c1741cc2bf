{{- if include "sortie.isCluster" . }}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "sortie.name" . }}
  {{- include "sortie.metadata" (dict "root" .) | nindent 2 }}
spec:
  # A run has two copies, however many replicas there are.
  maxUnavailable: 1
  selector:
    matchLabels: {{- include "sortie.replicaLabels" . | nindent 6 }}
{{- end }}
