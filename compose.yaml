# See docs/operation/deployment.md.
name: levelshelf

x-levelshelf: &levelshelf
  build: .
  init: true
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://levelshelf@postgres/levelshelf
    PGPASSWORD: ${POSTGRES_PASSWORD:?Choose a password for the database}
    REDIS_URL: redis://redis:6379/0
    LEVELSHELF_URL: ${LEVELSHELF_URL:-http://localhost:8000}
    LEVELSHELF_PROXY:
    LEVELSHELF_TIME_ZONE:
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_started

services:
  web:
    <<: *levelshelf
    command: levelshelf serve --host 0.0.0.0 --workers 0
    ports:
      - 127.0.0.1:8000:8000
    volumes:
      - home:/data

  worker:
    <<: *levelshelf
    command: levelshelf worker
    deploy:
      replicas: 2

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: levelshelf
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username levelshelf
      interval: 5s
      start_period: 60s
    volumes:
      - database:/var/lib/postgresql/data

  redis:
    image: redis:7
    restart: unless-stopped
    # Persistence is off: pending work is stored in PostgreSQL, and messages only notify workers.
    command: redis-server --save ""

volumes:
  home:
  database:
