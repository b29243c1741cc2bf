{{- if and .Values.rbac.create (include "sortie.handsOver" .) }}
{{- $name := include "sortie.name" . }}
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $name }}
  {{- include "sortie.metadata" (dict "root" .) | nindent 2 }}
rules:
  - apiGroups: [apps]
    resources: [statefulsets/scale]
    resourceNames: [{{ $name }}]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $name }}
  {{- include "sortie.metadata" (dict "root" .) | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}}
subjects:
  - kind: ServiceAccount
    name: {{ include "sortie.serviceAccountName" . | default "default" | quote }}
    namespace: {{ .Release.Namespace | quote }}
{{- end }}
