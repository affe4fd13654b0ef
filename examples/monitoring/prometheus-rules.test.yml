# Run with: promtool test rules examples/monitoring/prometheus-rules.test.yml
rule_files:
  - prometheus-rules.yml
evaluation_interval: 1m
tests:
  - name: every alert fires for the sick service and none for the well one
    interval: 1m
    input_series:
      - { series: 'molt_healthy{job="sick"}', values: "0x60" }
      - { series: 'molt_journal_depth{job="sick"}', values: "3x60" }
      - { series: 'molt_events_total{job="sick",cache="c",event="hit"}', values: "0+60x60" }
      - { series: 'molt_events_total{job="sick",cache="c",event="miss"}', values: "0+600x60" }
      - { series: 'molt_events_total{job="sick",cache="c",event="refusal"}', values: "0+1x60" }
      - { series: 'molt_events_total{job="sick",cache="c",event="audit_stale"}', values: "0+1x60" }
      - { series: 'molt_events_total{job="sick",cache="c",event="corrupt"}', values: "0+1x60" }
      - { series: 'molt_events_total{job="sick",cache="c",event="oversized"}', values: "0+1x60" }
      - { series: 'molt_events_total{job="sick",cache="c",event="soft_timeout"}', values: "0+1x60" }
      - { series: 'molt_events_total{job="sick",cache="c",event="widened"}', values: "0+9x60" }
      - { series: 'molt_events_total{job="sick",cache="c",event="load"}', values: "0+10x60" }
      - { series: 'molt_off{job="sick",cache="c"}', values: "1x60" }
      - { series: 'molt_redis_commands_seconds_count{job="sick"}', values: "0+100x60" }
      - { series: 'molt_redis_commands_seconds_sum{job="sick"}', values: "0+5x60" }
      - { series: 'molt_redis_memory_used_bytes{job="sick"}', values: "99x60" }
      - { series: 'molt_redis_memory_max_bytes{job="sick"}', values: "100x60" }

      - { series: 'molt_healthy{job="well"}', values: "1x60" }
      - { series: 'molt_journal_depth{job="well"}', values: "0x60" }
      - { series: 'molt_events_total{job="well",cache="c",event="hit"}', values: "0+600x60" }
      - { series: 'molt_events_total{job="well",cache="c",event="miss"}', values: "0+60x60" }
      - { series: 'molt_events_total{job="well",cache="c",event="refusal"}', values: "7x60" }
      - { series: 'molt_events_total{job="well",cache="idle",event="hit"}', values: "0x60" }
      - { series: 'molt_events_total{job="well",cache="idle",event="miss"}', values: "0+1x60" }
      - { series: 'molt_events_total{job="well",cache="c",event="widened"}', values: "0+1x60" }
      - { series: 'molt_events_total{job="well",cache="c",event="load"}', values: "0+60x60" }
      - { series: 'molt_off{job="well",cache="c"}', values: "0x60" }
      - { series: 'molt_redis_commands_seconds_count{job="well"}', values: "0+1000x60" }
      - { series: 'molt_redis_commands_seconds_sum{job="well"}', values: "0+1x60" }
      - { series: 'molt_redis_memory_used_bytes{job="well"}', values: "99x60" }
      - { series: 'molt_redis_memory_max_bytes{job="well"}', values: "0x60" }
    promql_expr_test:
      - expr: count by (job) (ALERTS{alertstate="firing"})
        eval_time: 55m
        exp_samples:
          - { labels: '{job="sick"}', value: 12 }
