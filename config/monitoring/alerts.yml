# docs/operations.md says what to do about each.
groups:
  - name: ramjet
    rules:
      - alert: RamjetNodeDown
        expr: up{job=~"ramjet.*"} == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} does not answer."

      - alert: RamjetPartitionsUnavailable
        expr: max by (job, namespace, state) (ramjet_partitions{state=~"unavailable|read_only"}) > 0
        for: 30s
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.job }}: {{ $value }} partitions of {{ $labels.namespace }} are {{ $labels.state }}."

      - alert: RamjetDeviceFailed
        expr: ramjet_namespace_stopped == 1
        labels: { severity: critical }
        annotations:
          summary: "A failed write has stopped {{ $labels.namespace }} on {{ $labels.instance }}."

      - alert: RamjetRequestsFailing
        expr: >-
          sum by (job, namespace) (rate(ramjet_requests_total{result=~"server_error|server_full|timeout|partition_unavailable"}[5m]))
          / sum by (job, namespace) (rate(ramjet_requests_total[5m])) > 0.01
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.job }}: {{ $value | humanizePercentage }} of the requests to {{ $labels.namespace }} fail."

      - alert: RamjetFullSoon
        expr: ramjet_until_full_seconds < 14400
        for: 15m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.namespace }} on {{ $labels.instance }} will be full in {{ $value | humanizeDuration }}."

      - alert: RamjetNearlyFull
        expr: (ramjet_fullness_ratio unless ramjet_evicts == 1) > 0.85
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.namespace }} on {{ $labels.instance }} is {{ $value | humanizePercentage }} full."

      - alert: RamjetPartitionsUnderReplicated
        expr: max by (job, namespace) (ramjet_partitions{state="under_replicated"}) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.job }}: {{ $value }} partitions of {{ $labels.namespace }} have too few copies."

      - alert: RamjetClientsPaced
        expr: rate(ramjet_paced_seconds_total{cause!~"pipeline|slow_client"}[5m]) > 0.25
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} paces clients {{ $value | humanizePercentage }} of the time: {{ $labels.cause }}."

      - alert: RamjetShardSaturated
        expr: max by (job, instance) (rate(ramjet_shard_cpu_seconds_total[5m])) > 0.9
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "A shard of {{ $labels.instance }} has no time to spare."

      - alert: RamjetDamageFound
        expr: increase(ramjet_damaged_reads_total[1h]) > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} has found damage on a device of {{ $labels.namespace }}."

      - alert: RamjetConnectionsNearLimit
        expr: ramjet_connections / ramjet_connections_limit > 0.9
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} has {{ $value | humanizePercentage }} of the connections that it may have."

      - alert: RamjetCertificateExpiring
        expr: ramjet_tls_certificate_seconds < 604800
        labels: { severity: warning }
        annotations:
          summary: "The certificate of {{ $labels.instance }} ends in {{ $value | humanizeDuration }}."

      - alert: RamjetWrongPasswords
        expr: rate(ramjet_password_checks_total{result="wrong"}[2m]) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} keeps being given wrong passwords."

      - alert: RamjetNodeHasProblems
        expr: ramjet_problems > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} reports a problem; see ramjet status."

      - alert: RamjetNodeNotReady
        expr: ramjet_ready == 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} is not ready; its /ready says why."
