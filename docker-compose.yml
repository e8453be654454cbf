# First: echo "POSTGRES_PASSWORD=$(openssl rand -hex 24)" > .env
# Then:  docker compose up --detach --wait && docker compose exec web celebvoices login
name: celebvoices

x-celebvoices: &celebvoices
  build: .
  init: true
  restart: unless-stopped
  env_file:
    - path: .env
      required: false
  environment:
    CELEBVOICES_DATA: /data
    CELEBVOICES_DATABASE_URL: postgresql://celebvoices@postgres:5432/celebvoices
    CELEBVOICES_BROKER_URL: redis://redis:6379/0
    CELEBVOICES_PUBLIC_URL: ${CELEBVOICES_PUBLIC_URL:-http://127.0.0.1:8000}
    # A proxy on the host comes in through this network's gateway, and not from loopback.
    FORWARDED_ALLOW_IPS: ${FORWARDED_ALLOW_IPS:-127.0.0.1,${SUBNET:-172.29.84.0/24}}
    # Apart from the URL, so that it may hold any character.
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?Put a POSTGRES_PASSWORD of your own in .env}
  volumes:
    - data:/data
    - cache:/cache
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy

x-health: &health
  interval: 15s
  timeout: 15s
  retries: 4
  start_period: 5m

services:
  web:
    <<: *celebvoices
    command: [celebvoices, serve, --no-worker, --host, 0.0.0.0, --port, "8000"]
    ports:
      - ${LISTEN_ON:-127.0.0.1}:8000:8000
    healthcheck:
      <<: *health
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]

  worker:
    <<: *celebvoices
    command: [celebvoices, worker]
    deploy:
      replicas: ${WORKERS:-1}
    healthcheck:
      <<: *health
      test: [CMD, celebvoices, worker, --check]

  redis:
    image: redis:7-alpine
    restart: unless-stopped
    # The jobs are in PostgreSQL: Redis holds nothing that has to be kept.
    command: [redis-server, --port, "6379", --save, "", --appendonly, "no"]
    healthcheck:
      <<: *health
      test: [CMD, redis-cli, -p, "6379", ping]

  postgres:
    image: postgres:15-bookworm
    restart: unless-stopped
    command: [postgres, -c, "max_connections=${POSTGRES_CONNECTIONS:-200}"]
    shm_size: 256mb
    environment:
      POSTGRES_USER: celebvoices
      POSTGRES_PASSWORD: *password
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      <<: *health
      test: [CMD, pg_isready, -h, 127.0.0.1, -p, "5432"]

networks:
  default:
    ipam:
      config:
        - subnet: ${SUBNET:-172.29.84.0/24}

volumes:
  data:
  cache:
  database:
