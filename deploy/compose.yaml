# docs/newsroom.md says how to use this, and what has been tested.
name: tanzaku

x-tanzaku: &tanzaku
  build: { context: .., dockerfile: deploy/Dockerfile }
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  environment:
    DATABASE_URL: postgresql://tanzaku:${POSTGRES_PASSWORD:?set it in deploy/.env}@postgres/tanzaku
    REDIS_URL: redis://redis/0
    TANZAKU_SECRET_KEY: ${TANZAKU_SECRET_KEY:?set it in deploy/.env}
    TANZAKU_URL: ${TANZAKU_URL:?set it in deploy/.env}
    TANZAKU_TIME_ZONE: ${TANZAKU_TIME_ZONE:-Asia/Tokyo}
    TANZAKU_IDLE_SECONDS:
    TANZAKU_CLAIM_SECONDS:
    TANZAKU_HELP_SECONDS:
    TANZAKU_SILENCE_SECONDS:
    TANZAKU_TICK_SECONDS:
    TANZAKU_CONNECTION_SECONDS:
    TANZAKU_VERIFIER:
    HF_HOME: /data/huggingface
    OMP_NUM_THREADS:
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_started }

services:
  web:
    <<: *tanzaku
    command: [serve, --host, 0.0.0.0]
    # For the host's HTTPS proxy alone; nginx.conf is one.
    ports: ["127.0.0.1:8000:8000"]
    volumes: [backups:/data]
  draft:
    <<: *tanzaku
    command: [work, draft]
  help:
    <<: *tanzaku
    command: [work, help]
  verify:
    <<: *tanzaku
    command: [work, verify]
    volumes: [verifier:/data]
  beat:
    <<: *tanzaku
    command: [beat]
  train:
    <<: *tanzaku
    command: [work, train]
    profiles: [cpu]
    volumes: [checkpoints:/data]
  train-gpu:
    <<: *tanzaku
    command: [work, train]
    profiles: [gpu]
    volumes: [checkpoints:/data]
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: 1, capabilities: [gpu] }]

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: tanzaku
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, tanzaku]
      interval: 5s
      retries: 20
  redis:
    image: redis:7
    restart: unless-stopped
    # It holds only wake-up calls, so nothing needs saving.
    command: [redis-server, --save, ""]

volumes:
  database:
  backups:
  checkpoints:
  verifier:
