# The defaults, but for times short enough that a fault of a few seconds outlasts them.
agent-resilience:
  breakers:
    llm: { sync: fleet, recovery-timeout: 1s }
  redis:
    timeout: 1s
  queues:
    work: { concurrency: 8, breaker: llm, lease: 2s }
  mqtt:
    keep-alive: 2s

logging.level.root: info
