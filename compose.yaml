# The server, two workers and PostgreSQL. Put the three required values in a .env file beside this one.
x-verdict: &verdict
  build: .
  restart: unless-stopped
  depends_on:
    database: { condition: service_healthy }

x-shared-settings: &shared-settings
  VERDICT_DATABASE: postgresql://verdict:${POSTGRES_PASSWORD:?}@database/verdict
  VERDICT_ALLOWED_MODELS: ${VERDICT_ALLOWED_MODELS:-}
  VERDICT_ALLOWED_HOSTS: ${VERDICT_ALLOWED_HOSTS:-}

services:
  server:
    <<: *verdict
    command: [serve, --host, 0.0.0.0, --no-worker]
    ports: ["127.0.0.1:8787:8787"]
    environment:
      <<: *shared-settings
      VERDICT_ADMIN_KEY: ${VERDICT_ADMIN_KEY:?}
      VERDICT_SIGNING_KEY: ${VERDICT_SIGNING_KEY:?}

  worker:
    <<: *verdict
    command: [worker]
    deploy: { replicas: 2 }
    environment:
      <<: *shared-settings
      OPENAI_API_KEY: ${OPENAI_API_KEY:-}
      ANTHROPIC_API_KEY: ${ANTHROPIC_API_KEY:-}

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: verdict
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, -U, verdict]
      interval: 2s
      retries: 30

volumes:
  database:
