# Alerts on Molt's meters. docs/guides/runbook.md says what to do about each.
groups:
  - name: molt
    rules:
      - alert: MoltRedisUnavailable
        expr: min by (job) (molt_healthy) == 0
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.job }} cannot use Redis, so its source takes the reads."
      - alert: MoltRefusingLoads
        expr: sum by (job, cache) (rate(molt_events_total{event="refusal"}[5m])) > 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "Cache {{ $labels.cache }} of {{ $labels.job }} refuses calls to protect its source."
      - alert: MoltInvalidationsWaiting
        expr: max by (job) (molt_journal_depth) > 0
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: "Invalidations of {{ $labels.job }} are not reaching Redis. A restart would lose them."
      - alert: MoltStaleValues
        expr: sum by (job, cache) (increase(molt_events_total{event="audit_stale"}[15m])) > 0
        labels:
          severity: warning
        annotations:
          summary: "The audit found values in cache {{ $labels.cache }} of {{ $labels.job }} that differ from the source."
      - alert: MoltLowHitRatio
        expr: |
          sum by (job, cache) (rate(molt_events_total{event="hit"}[15m]))
            / (sum by (job, cache) (rate(molt_events_total{event=~"hit|miss"}[15m])) > 1)
            < 0.5
        for: 30m
        labels:
          severity: info
        annotations:
          summary: "Cache {{ $labels.cache }} of {{ $labels.job }} misses more often than it hits."
      - alert: MoltUnreadableEntries
        expr: sum by (job, cache) (rate(molt_events_total{event=~"corrupt|undecodable"}[5m])) > 0
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: "Cache {{ $labels.cache }} of {{ $labels.job }} keeps finding entries that it cannot read."
      - alert: MoltNotCaching
        expr: sum by (job, cache, event) (rate(molt_events_total{event=~"uncacheable_key|uncacheable_value|oversized"}[15m])) > 0
        for: 30m
        labels:
          severity: info
        annotations:
          summary: "Calls go past cache {{ $labels.cache }} of {{ $labels.job }}: {{ $labels.event }}."
      - alert: MoltRedisSlow
        expr: |
          sum by (job) (rate(molt_redis_commands_seconds_sum[5m]))
            / sum by (job) (rate(molt_redis_commands_seconds_count[5m]))
            > 0.02
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "Redis takes more than 20 ms on average to answer {{ $labels.job }}."
      - alert: MoltRedisFull
        expr: max by (job) (molt_redis_memory_used_bytes / (molt_redis_memory_max_bytes > 0)) > 0.95
        for: 15m
        labels:
          severity: info
        annotations:
          summary: "The Redis of {{ $labels.job }} is at its memory limit."
      - alert: MoltCacheOff
        expr: max by (job, cache) (molt_off) > 0
        for: 30m
        labels:
          severity: info
        annotations:
          summary: "Cache {{ $labels.cache }} of {{ $labels.job }} is switched off."
      - alert: MoltSlowSource
        expr: sum by (job, cache) (rate(molt_events_total{event=~"soft_timeout|stale_serve"}[5m])) > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "Cache {{ $labels.cache }} of {{ $labels.job }} serves expired values, because its loads are slow or fail."
      - alert: MoltBroadDependencies
        expr: |
          sum by (job, cache) (rate(molt_events_total{event=~"widened|futile"}[15m]))
            / sum by (job, cache) (rate(molt_events_total{event="load"}[15m]))
            > 0.5
        for: 30m
        labels:
          severity: info
        annotations:
          summary: "Most values of cache {{ $labels.cache }} of {{ $labels.job }} depend on too much, or change before a hit."
