# PostgreSQL and two processes of two shards each. docs/scaling.md has the commands.
name: sheetsmith

x-bot: &bot
  build: ..
  depends_on:
    postgres:
      condition: service_healthy
  restart: unless-stopped
  # The list of erasures, and the copy that is made before an upgrade.
  volumes:
    - files:/data
  stop_grace_period: 45s
  healthcheck:
    test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:9100/healthz')"]
    start_period: 60s

x-settings: &settings
  DISCORD_TOKEN: ${DISCORD_TOKEN:?Put it in .env}
  DATABASE_URL: postgresql://sheetsmith@postgres/sheetsmith
  PGPASSWORD: ${POSTGRES_PASSWORD:?Put a new one in .env}
  LOG_LEVEL: ${LOG_LEVEL:-INFO}
  SHARD_COUNT: "4"
  METRICS_PORT: "9100"
  METRICS_HOST: 0.0.0.0

services:
  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: sheetsmith
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Put a new one in .env}
    volumes:
      - data:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, sheetsmith]
      interval: 5s

  shards-0-1:
    <<: *bot
    environment:
      <<: *settings
      SHARD_IDS: 0-1
    ports:
      - "127.0.0.1:9100:9100"

  shards-2-3:
    <<: *bot
    # Discord lets one shard log in at a time.
    depends_on:
      shards-0-1:
        condition: service_healthy
    environment:
      <<: *settings
      SHARD_IDS: 2-3
    ports:
      - "127.0.0.1:9101:9100"

volumes:
  data:
  files:
