{{/* Each of these takes a dict: root, service, own (its values), labels, and for a shard hostPort. */}}

{{- define "throng.env" -}}
{{- $values := .root.Values }}
{{- $name := include "throng.name" .root }}
{{- $secret := $values.secrets.existing | default $name }}
{{- include "throng.fromSecret" (list "THRONG_SECRET" $secret "secret") }}
- name: THRONG_PREVIOUS_SECRET
  valueFrom: { secretKeyRef: { name: {{ $secret | quote }}, key: previous-secret, optional: true } }
{{- with $values.redis.urlSecret }}
{{ include "throng.fromSecret" (list "THRONG_REDIS_URL" (.name | default $name) (empty .name | ternary "redis-url" .key)) }}
{{- end }}
{{- if has .service (list "auth" "party-queue" "highscore" "progress") }}
{{- with $values.postgres.urlSecret }}
{{ include "throng.fromSecret" (list "THRONG_DATABASE_URL" (.name | default $name) (empty .name | ternary "postgres-url" .key)) }}
{{- end }}
{{- end }}

{{- $plain := dict "THRONG_CONFIG" "/etc/throng/throng.toml" "THRONG_REGION" $values.region "THRONG_LOG_FORMAT" $values.logFormat }}
{{- $plain = merge $plain (dict "THRONG_LISTEN" "0.0.0.0:8080" "THRONG_INTERNAL_LISTEN" "0.0.0.0:7000" "THRONG_METRICS_LISTEN" "0.0.0.0:9090") }}

{{- if eq .service "gateway" }}
{{- if $values.console.enabled }}
{{ include "throng.fromSecret" (list "THRONG_ADMIN_TOKEN" $secret "admin-token") }}
{{- end }}
{{- with $values.ingress }}
{{- if .host }}{{ $_ := set $plain "THRONG_PUBLIC_URL" (printf "https://%s" .host) }}{{ end }}
{{- if .regionHost }}{{ $_ := set $plain "THRONG_REGION_URL" (printf "https://%s" .regionHost) }}{{ end }}
{{- if and .host .trustedProxies }}{{ $_ := set $plain "THRONG_TRUSTED_PROXIES" (join "," .trustedProxies) }}{{ end }}
{{- end }}
{{- end }}

{{- if eq .service "progress" }}
{{- if $values.quests }}{{ $_ := set $plain "THRONG_QUESTS" "/etc/throng/quests.toml" }}{{ end }}
- name: THRONG_SHOP_TOKEN
  valueFrom: { secretKeyRef: { name: {{ $secret | quote }}, key: shop-token, optional: true } }
{{- end }}

{{- if eq .service "arena-shard" }}
{{- $_ := set $plain "THRONG_PUBLIC_UDP_PORT" .hostPort }}
{{- with $values.shards.publicHost }}{{ $_ := set $plain "THRONG_PUBLIC_HOST" . }}{{ end }}
- name: THRONG_NODE_ADDRESS
  valueFrom: { fieldRef: { fieldPath: status.hostIP } }
{{- if include "throng.readsNodes" .root }}
- name: THRONG_KUBERNETES_NODE
  valueFrom: { fieldRef: { fieldPath: spec.nodeName } }
{{- end }}
{{- end }}

{{- range $variable, $value := mergeOverwrite $plain .own.env }}
- { name: {{ $variable | quote }}, value: {{ include "throng.text" $value | quote }} }
{{- end }}
{{- end }}

{{- define "throng.pod" -}}
{{- $values := .root.Values }}
{{- $name := include "throng.name" .root }}
{{- $readsNodes := and (eq .service "arena-shard") (include "throng.readsNodes" .root) -}}
metadata:
  labels: {{- toYaml .labels | nindent 4 }}
  annotations:
    {{- $ours := dict "prometheus.io/scrape" "true" "prometheus.io/port" "9090" }}
    {{- $_ := set $ours "throng/settings" (sha256sum $values.settings | trunc 16) }}
    {{- if eq .service "progress" }}{{ $_ := set $ours "throng/quests" (sha256sum $values.quests | trunc 16) }}{{ end }}
    {{- $_ := set $ours "throng/restarted-at" (include "throng.text" $values.restartedAt) }}
    {{- toYaml (mergeOverwrite $ours .own.podAnnotations) | nindent 4 }}
spec:
  serviceAccountName: {{ $name }}{{ if $readsNodes }}-arena-shard{{ end }}
  automountServiceAccountToken: {{ not (empty $readsNodes) }}
  # Those variables would start with THRONG_ too.
  enableServiceLinks: false
  # Longer than a drain may take.
  terminationGracePeriodSeconds: 45
  securityContext: {{- include "throng.podSecurity" 65534 | nindent 4 }}
  {{- with $values.image.pullSecrets }}
  imagePullSecrets: {{- range . }}
    - name: {{ quote . }}
    {{- end }}
  {{- end }}
  topologySpreadConstraints:
    {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
    - maxSkew: 1
      topologyKey: {{ . }}
      whenUnsatisfiable: ScheduleAnyway
      matchLabelKeys: [pod-template-hash]
      labelSelector: { matchLabels: {{ toJson $.labels }} }
    {{- end }}
  {{- range $key := list "nodeSelector" "tolerations" "affinity" }}
  {{- with get $.own $key }}
  {{ $key }}: {{- toYaml . | nindent 4 }}
  {{- end }}
  {{- end }}
  containers:
    - name: {{ .service }}
      image: {{ printf "%s:%s" $values.image.repository (include "throng.text" $values.image.tag) | quote }}
      imagePullPolicy: {{ $values.image.pullPolicy }}
      args: [serve, {{ .service }}]
      env: {{- include "throng.env" . | nindent 8 }}
      {{- with .own.envFrom }}
      envFrom: {{- toYaml . | nindent 8 }}
      {{- end }}
      ports:
        - { name: internal, containerPort: 7000 }
        - { name: metrics, containerPort: 9090 }
        {{- if eq .service "gateway" }}
        - { name: http, containerPort: 8080 }
        {{- else if .hostPort }}
        - { name: play, containerPort: 8080, hostPort: {{ .hostPort }}, protocol: UDP }
        {{- end }}
      # It opens its ports once Redis's name resolves.
      startupProbe: { grpc: { port: 7000 }, periodSeconds: 1, timeoutSeconds: 3, failureThreshold: 180 }
      # Slow to give up: killing a shard that is only busy would rewind its rooms.
      livenessProbe: { grpc: { port: 7000 }, periodSeconds: 10, timeoutSeconds: 5, failureThreshold: 6 }
      readinessProbe:
        {{- if eq .service "gateway" }}
        httpGet: { path: /readyz, port: http }
        {{- else }}
        grpc: { port: 7000, service: ready }
        {{- end }}
        periodSeconds: 3
        timeoutSeconds: 3
      {{- if eq .service "gateway" }}
      # It serves on until the ingress controller has heard that it is going.
      lifecycle: { preStop: { sleep: { seconds: 8 } } }
      {{- end }}
      resources: {{- toYaml .own.resources | nindent 8 }}
      securityContext: {{- include "throng.containerSecurity" . | nindent 8 }}
      volumeMounts: {{- prepend .own.volumeMounts (dict "name" "settings" "mountPath" "/etc/throng" "readOnly" true) | toYaml | nindent 8 }}
  volumes: {{- prepend .own.volumes (dict "name" "settings" "configMap" (dict "name" $name)) | toYaml | nindent 4 }}
{{- end }}
