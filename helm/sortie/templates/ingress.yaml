{{- if .Values.ingress.enabled }}
{{- if not .Values.ingress.hosts }}
{{- fail "ingress.hosts must name a host." }}
{{- end }}
{{- /* The counterpart of docs/examples/nginx.conf, which gives the reasons. */}}
{{- $annotations := dict }}
{{- range $name, $value := dict
  "backend-protocol" (include "sortie.scheme" . | upper)
  "proxy-http-version" "1.1"
  "proxy-body-size" "0"
  "proxy-request-buffering" "off"
  "proxy-buffering" "off"
  "proxy-buffer-size" "64k"
  "proxy-busy-buffers-size" "128k"
  "proxy-send-timeout" "3600"
  "proxy-read-timeout" "3600" }}
{{- $_ := set $annotations (print "nginx.ingress.kubernetes.io/" $name) $value }}
{{- end }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ include "sortie.name" . }}
  {{- include "sortie.metadata" (dict "root" . "annotations" (mergeOverwrite $annotations .Values.ingress.annotations)) | nindent 2 }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with .Values.ingress.tlsSecret }}
  tls:
    - {secretName: {{ quote . }}, hosts: {{ toJson $.Values.ingress.hosts }}}
  {{- end }}
  rules:
    {{- range .Values.ingress.hosts }}
    - host: {{ quote . }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: {{ include "sortie.name" $ }}, port: {name: http}}
    {{- end }}
{{- end }}
