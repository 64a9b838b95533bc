{{- define "throng.name" -}}
{{- contains "throng" .Release.Name | ternary .Release.Name (printf "%s-throng" .Release.Name) | trunc 36 | trimSuffix "-" -}}
{{- end }}

{{/* Takes the root and a component. With no version, so that a new chart alone restarts nothing. */}}
{{- define "throng.selector" -}}
app.kubernetes.io/name: throng
app.kubernetes.io/instance: {{ (index . 0).Release.Name | quote }}
{{- with index . 1 }}
app.kubernetes.io/component: {{ . }}
{{- end }}
{{- end }}

{{/* The release's own services, without the bundled servers. */}}
{{- define "throng.services" -}}
matchLabels: {{- include "throng.selector" (list . "") | nindent 2 }}
matchExpressions:
  - { key: app.kubernetes.io/component, operator: In, values: {{ keys .Values.services | sortAlpha | toJson }} }
{{- end }}

{{/* Takes the root, a component and the end of the name. */}}
{{- define "throng.metadata" -}}
{{- $root := index . 0 -}}
name: {{ list (include "throng.name" $root) (index . 2) | compact | join "-" }}
namespace: {{ $root.Release.Namespace | quote }}
labels:
  {{- include "throng.selector" . | nindent 2 }}
  app.kubernetes.io/managed-by: {{ $root.Release.Service }}
  helm.sh/chart: {{ $root.Chart.Name }}-{{ $root.Chart.Version }}
{{- end }}

{{/* Takes a user id. */}}
{{- define "throng.podSecurity" -}}
runAsNonRoot: true
runAsUser: {{ . }}
runAsGroup: {{ . }}
fsGroup: {{ . }}
fsGroupChangePolicy: OnRootMismatch
seccompProfile: { type: RuntimeDefault }
{{- end }}

{{- define "throng.containerSecurity" -}}
allowPrivilegeEscalation: false
readOnlyRootFilesystem: true
capabilities: { drop: [ALL] }
{{- end }}

{{/* Takes a variable, a Secret and a key. */}}
{{- define "throng.fromSecret" -}}
- name: {{ index . 0 }}
  valueFrom: { secretKeyRef: { name: {{ index . 1 | quote }}, key: {{ index . 2 | quote }} } }
{{- end }}

{{- define "throng.readsNodes" -}}
{{- with .Values.shards }}{{ if and .webTransport .readNodes (not .publicHost) }}true{{ end }}{{ end -}}
{{- end }}

{{- define "throng.makesIssuer" -}}
{{- with .Values.ingress }}{{ if and .host (not .tls.secretName) (not .tls.clusterIssuer) }}true{{ end }}{{ end -}}
{{- end }}

{{/* A value as text. Helm reads numbers in files and reused values as floats, and would print 20270104 as 2.0270104e+07. */}}
{{- define "throng.text" -}}
{{- kindIs "float64" . | ternary (toJson .) (toString .) }}
{{- end }}
