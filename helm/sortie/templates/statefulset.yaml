{{- include "sortie.checkChange" . -}}
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ include "sortie.name" . }}
  {{- include "sortie.metadata" (dict "root" .) | nindent 2 }}
spec:
  replicas: {{ include "sortie.replicas" . }}
  serviceName: {{ include "sortie.name" . }}-peers
  # A cluster forms only once all its replicas are running, so starting the pods in order would wait forever on the first.
  podManagementPolicy: Parallel
  minReadySeconds: 10
  selector:
    matchLabels: {{- include "sortie.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- mergeOverwrite (dict) .Values.commonLabels .Values.podLabels (include "sortie.selector" . | fromYaml) | toYaml | nindent 8 }}
      {{- with mergeOverwrite (dict) .Values.commonAnnotations .Values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      {{- include "sortie.pod" . | nindent 6 }}
      {{- with include "sortie.serviceAccountName" . }}
      serviceAccountName: {{ quote . }}
      {{- end }}
      # The last 30 seconds are for leaving the cluster and ending the JVM. Only a scale-down uses handOver.
      terminationGracePeriodSeconds: {{ add .Values.shutdown.delay .Values.shutdown.grace .Values.shutdown.drain .Values.shutdown.handOver 30 }}
      {{- with .Values.priorityClassName }}
      priorityClassName: {{ quote . }}
      {{- end }}
      {{- $replicas := dict "matchLabels" (include "sortie.replicaLabels" . | fromYaml) }}
      {{- $apart := dict "topologyKey" .Values.topologyKey "labelSelector" $replicas }}
      affinity:
        podAntiAffinity:
          {{- if eq .Values.antiAffinity "required" }}
          requiredDuringSchedulingIgnoredDuringExecution: {{- list $apart | toYaml | nindent 12 }}
          {{- else }}
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm: {{- toYaml $apart | nindent 16 }}
          {{- end }}
      containers:
        - name: sortie
          {{- include "sortie.container" . | nindent 10 }}
          {{- with .Values.callers }}
          # Not variables, whose names could not hold that of a caller such as oidc:someone.
          args:
            {{- range $caller, $limits := . }}
            {{- include "sortie.checkCaller" (list $ "callers" $caller) }}
            - {{ printf "--sortie.callers[%s].disk-quota=%s" $caller $limits.diskQuota | quote }}
            {{- end }}
          {{- end }}
          ports:
            - {name: http, containerPort: 8080}
            - {name: management, containerPort: 8081}
            {{- if include "sortie.isCluster" . }}
            - {name: member, containerPort: 5701}
            - {name: peer, containerPort: 5801}
            {{- end }}
          env:
            - name: SERVER_ADDRESS
              value: 0.0.0.0
            - name: MANAGEMENT_SERVER_PORT
              value: "8081"
            - name: SPRING_CONFIG_IMPORT
              value: configtree:/secrets/
            {{- if include "sortie.isCluster" . }}
            {{- include "sortie.clusterSettings" . | nindent 12 }}
            {{- end }}
            {{- include "sortie.settings" . | trim | nindent 12 }}
            {{- with include "sortie.storeSettings" . | trim }}
            {{- . | nindent 12 }}
            {{- end }}
            {{- with .Values.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          resources: {{- toYaml .Values.resources | nindent 12 }}
          startupProbe:
            httpGet: {path: /actuator/health/liveness, port: management}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 150
          # Patient, because a sort keeps every core busy and a restart fails all uploads.
          livenessProbe:
            httpGet: {path: /actuator/health/liveness, port: management}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /actuator/health/readiness, port: management}
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 2
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
            - {name: keys, mountPath: /secrets, readOnly: true}
            {{- if .Values.tls.existingSecret }}
            - {name: tls, mountPath: /tls, readOnly: true}
            {{- end }}
            {{- if include "sortie.handsOver" . }}
            - {name: kubernetes, mountPath: /kubernetes, readOnly: true}
            {{- end }}
            {{- with .Values.extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
            {{- with include "sortie.storeMounts" . | trim }}
            {{- . | nindent 12 }}
            {{- end }}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 128Mi}
        # Files, which the kubelet updates and the service reads again, so that a new key needs no restart.
        - name: keys
          secret:
            secretName: {{ include "sortie.secretName" . | quote }}
            defaultMode: 0440
            items:
              {{- range .Values.apiKeys }}
              - {key: api-key-{{ . }}, path: sortie.api-keys.{{ . }}}
              {{- end }}
        {{- with .Values.tls.existingSecret }}
        - name: tls
          secret: {secretName: {{ quote . }}, defaultMode: 0440}
        {{- end }}
        {{- if include "sortie.handsOver" . }}
        - name: kubernetes
          projected:
            defaultMode: 0440
            sources:
              - serviceAccountToken: {path: token}
              - configMap: {name: kube-root-ca.crt}
        {{- end }}
        {{- with .Values.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
        {{- with include "sortie.storeVolumes" . | trim }}
        {{- . | nindent 8 }}
        {{- end }}
  volumeClaimTemplates:
    - apiVersion: v1
      kind: PersistentVolumeClaim
      metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .Values.persistence.storageClass }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests:
            storage: {{ .Values.persistence.size }}
