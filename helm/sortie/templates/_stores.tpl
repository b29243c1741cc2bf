{{/* The stores' settings, as environment variables. Keys stay in their Secret. */}}
{{- define "sortie.storeSettings" -}}
{{- range $name, $store := .Values.stores }}
{{- $prefix := printf "SORTIE_STORES_%s_" (upper $name) }}
{{- $settings := dict
  "URL" ($store.url | default (print "file:/stores/" $name))
  "ENDPOINT" $store.endpoint
  "REGION" $store.region
  "PATH_STYLE" (hasKey $store "pathStyle" | ternary (toString $store.pathStyle) "") }}
{{- range $role := list "readers" "writers" }}
{{- $callers := get $store $role | default list }}
{{- range without $callers "*" }}
{{- include "sortie.checkCaller" (list $ (printf "stores.%s.%s" $name $role) .) }}
{{- end }}
{{- $_ := set $settings (upper $role) (join "," $callers) }}
{{- end }}
{{- range $setting, $value := $settings }}
{{- if $value }}
- name: {{ $prefix }}{{ $setting }}
  value: {{ quote $value }}
{{- end }}
{{- end }}
{{- with $store.existingSecret }}
- name: {{ $prefix }}ACCESS_KEY
  valueFrom:
    secretKeyRef: {name: {{ quote . }}, key: {{ $store.accessKeyEntry | default "access-key" | quote }}}
- name: {{ $prefix }}SECRET_KEY
  valueFrom:
    secretKeyRef: {name: {{ quote . }}, key: {{ $store.secretKeyEntry | default "secret-key" | quote }}}
{{- end }}
{{- end }}
{{- end }}

{{/* The volume of a claim. The claim's own name may be too long for one, or have dots. */}}
{{- define "sortie.storeVolumeName" -}}
store-{{ sha256sum . | trunc 12 }}
{{- end }}

{{- define "sortie.storeMounts" -}}
{{- range $name, $store := .Values.stores }}
{{- with $store.existingClaim }}
- name: {{ include "sortie.storeVolumeName" . }}
  mountPath: /stores/{{ $name }}
  readOnly: {{ empty $store.writers }}
  {{- with $store.subPath }}
  subPath: {{ quote . }}
  {{- end }}
{{- end }}
{{- end }}
{{- end }}

{{/* One volume for each claim, however many stores lie in it. */}}
{{- define "sortie.storeVolumes" -}}
{{- $writers := dict }}
{{- range $store := .Values.stores }}
{{- with $store.existingClaim }}
{{- $_ := set $writers . (get $writers . | default $store.writers) }}
{{- end }}
{{- end }}
{{- range $claim, $someWriters := $writers }}
- name: {{ include "sortie.storeVolumeName" $claim }}
  persistentVolumeClaim: {claimName: {{ quote $claim }}, readOnly: {{ empty $someWriters }}}
{{- end }}
{{- end }}
