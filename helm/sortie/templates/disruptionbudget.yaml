apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "sortie.name" . }}
  labels: {{- include "sortie.labels" . | nindent 4 }}
spec:
  # A run has two copies, however many replicas there are.
  maxUnavailable: 1
  selector:
    matchLabels: {{- include "sortie.replicaLabels" . | nindent 6 }}
