# Docket for a team on one host. Copy infra/env.example to .env, fill it in, and run `docker compose up -d`.
# Every port is on loopback: put your own TLS proxy or tunnel in front. See docs/team.md.
name: docket

x-health: &health
  interval: 5s
  timeout: 4s
  retries: 24

# Each service tags its own image: Compose builds them at once, and two builds of one tag collide.
x-docket: &docket
  build: { context: ., dockerfile: infra/Dockerfile }
  pull_policy: build
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  # Providers' keys, webhooks' variables, DOCKET_GITHUB_TOKEN, and whatever else your systems read.
  env_file: [{ path: infra/keys.env, required: false }]
  environment:
    DOCKET_DATABASE_URL: postgres://docket:${DOCKET_DB_PASSWORD:?set it in .env}@postgres:5432/docket
    TEMPORAL_ADDRESS: temporal:7233
    TEMPORAL_NAMESPACE: docket
    DOCKET_ORIGIN: ${DOCKET_ORIGIN:-http://127.0.0.1:4380}
    OTEL_EXPORTER_OTLP_ENDPOINT: http://jaeger:4318
  volumes: ["${DOCKET_SUITES:?set it in .env to the folder with your docket.yaml}:/suites:ro"]
  depends_on:
    postgres: { condition: service_healthy }
    temporal-namespace: { condition: service_completed_successfully }

services:
  postgres:
    image: postgres:16.10-bookworm
    restart: unless-stopped
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
      DOCKET_DB_PASSWORD: ${DOCKET_DB_PASSWORD:?set it in .env}
      TEMPORAL_DB_PASSWORD: ${TEMPORAL_DB_PASSWORD:?set it in .env}
    ports: ["127.0.0.1:5432:5432"]
    volumes:
      - postgres:/var/lib/postgresql/data
      - ./infra/postgres.sql:/docker-entrypoint-initdb.d/docket.sql:ro
    healthcheck:
      <<: *health
      # Over TCP, which the server opens only after its first set-up.
      test: [CMD, pg_isready, --host, 127.0.0.1]

  temporal-schema:
    image: temporalio/admin-tools:1.31.0
    environment:
      SQL_PASSWORD: ${TEMPORAL_DB_PASSWORD:?set it in .env}
    volumes: ["./infra/temporal:/setup:ro"]
    entrypoint: [/bin/sh, /setup/schema.sh]
    depends_on:
      postgres: { condition: service_healthy }

  temporal:
    image: temporalio/server:1.31.0
    restart: unless-stopped
    environment:
      DB: postgres12
      DB_PORT: "5432"
      POSTGRES_SEEDS: postgres
      POSTGRES_USER: temporal
      POSTGRES_PWD: ${TEMPORAL_DB_PASSWORD:?set it in .env}
      BIND_ON_IP: 0.0.0.0
      DYNAMIC_CONFIG_FILE_PATH: /setup/dynamic-config.yaml
    ports: ["127.0.0.1:7233:7233"]
    volumes: ["./infra/temporal:/setup:ro"]
    healthcheck:
      <<: *health
      test: [CMD, nc, -z, 127.0.0.1, "7233"]
    depends_on:
      temporal-schema: { condition: service_completed_successfully }

  temporal-namespace:
    image: temporalio/admin-tools:1.31.0
    environment:
      TEMPORAL_ADDRESS: temporal:7233
      TEMPORAL_NAMESPACE: docket
    volumes: ["./infra/temporal:/setup:ro"]
    entrypoint: [/bin/sh, /setup/namespace.sh]
    depends_on:
      temporal: { condition: service_healthy }

  temporal-ui:
    image: temporalio/ui:2.49.1
    restart: unless-stopped
    environment:
      TEMPORAL_ADDRESS: temporal:7233
      TEMPORAL_DEFAULT_NAMESPACE: docket
    ports: ["127.0.0.1:8233:8080"]
    healthcheck:
      <<: *health
      test: [CMD, nc, -z, 127.0.0.1, "8080"]
    depends_on:
      temporal: { condition: service_healthy }

  # It keeps traces in memory. The store has them all, and `docket traces RUN` sends them again.
  jaeger:
    image: jaegertracing/all-in-one:1.76.0
    restart: unless-stopped
    environment:
      COLLECTOR_OTLP_HTTP_HOST_PORT: 0.0.0.0:4318
      MEMORY_MAX_TRACES: "200000"
    ports: ["127.0.0.1:16686:16686", "127.0.0.1:4318:4318"]
    healthcheck:
      <<: *health
      test: [CMD, wget, --quiet, --spider, "http://127.0.0.1:14269/"]

  worker:
    <<: *docket
    image: docket-evals-worker:0.3.0
    command: [worker, --queue, default, --health-port, "9464"]
    deploy: { replicas: 2 }
    # Longer than the worker's own 25 s to drain.
    stop_grace_period: 35s
    healthcheck:
      <<: *health
      test: [CMD, node, -e, "fetch('http://127.0.0.1:9464/readyz').then((answer) => process.exit(answer.ok ? 0 : 1))"]

  web:
    <<: *docket
    image: docket-evals-web:0.3.0
    command: [serve, --host, 0.0.0.0, --port, "4380", --origin, "${DOCKET_ORIGIN:-http://127.0.0.1:4380}"]
    ports: ["127.0.0.1:4380:4380"]
    healthcheck:
      <<: *health
      test: [CMD, node, -e, "net.connect(4380, '127.0.0.1', () => process.exit())"]

volumes:
  postgres:
