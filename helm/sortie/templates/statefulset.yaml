{{- include "sortie.checkChange" . -}}
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ include "sortie.name" . }}
  labels: {{- include "sortie.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicas }}
  serviceName: {{ include "sortie.name" . }}-peers
  # A cluster forms only once all its replicas are running, so starting the pods in order would wait forever on the first.
  podManagementPolicy: Parallel
  minReadySeconds: 10
  selector:
    matchLabels: {{- include "sortie.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "sortie.selector" . | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      {{- include "sortie.pod" . | nindent 6 }}
      {{- with include "sortie.serviceAccountName" . }}
      serviceAccountName: {{ quote . }}
      {{- end }}
      # The last 30 seconds are for leaving the cluster and ending the JVM.
      terminationGracePeriodSeconds: {{ add .Values.shutdown.delay .Values.shutdown.grace .Values.shutdown.drain 30 }}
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
          ports:
            - {name: http, containerPort: 8080}
            - {name: management, containerPort: 8081}
            - {name: member, containerPort: 5701}
            - {name: peer, containerPort: 5801}
          env:
            - name: SERVER_ADDRESS
              value: 0.0.0.0
            - name: MANAGEMENT_SERVER_PORT
              value: "8081"
            # The pod's host name may still resolve to its previous address. Copies belong to the volume, not to either.
            - name: POD_IP
              valueFrom:
                fieldRef: {fieldPath: status.podIP}
            - name: SORTIE_CLUSTER_ADDRESS
              value: $(POD_IP):5701
            - name: SORTIE_CLUSTER_SIZE
              valueFrom:
                configMapKeyRef: {name: {{ include "sortie.name" . }}-size, key: size}
            - name: SORTIE_CLUSTER_SECRET
              valueFrom:
                secretKeyRef: {name: {{ include "sortie.secretName" . | quote }}, key: cluster-secret}
            {{- range .Values.apiKeys }}
            - name: SORTIE_API_KEYS_{{ upper . }}
              valueFrom:
                secretKeyRef: {name: {{ include "sortie.secretName" $ | quote }}, key: api-key-{{ . }}}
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
            {{- with include "sortie.storeMounts" . | trim }}
            {{- . | nindent 12 }}
            {{- end }}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 128Mi}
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
