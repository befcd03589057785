# The public site. Make .env from deploy/docker.env first; see docs/deploying.md.
services:
  app:
    build: .
    command: ["pyramidekabale", "serve", "--host", "0.0.0.0", "--workers", "${WORKERS:-2}"]
    # Any setting of docs/settings.md. Those under `environment` outweigh it.
    env_file: .env
    environment:
      PYRAMIDE_DATA_DIR: /data
      ALLOWED_HOSTS: ${DOMAIN:?Set DOMAIN to the host name of the site}
      DATABASE_URL: postgres://pyramide@postgres/pyramide
      # Apart from the URL, so that any character may be in it.
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD to a long random text}
      REDIS_URL: redis://redis:6379/0
      PYRAMIDE_HTTPS: "1"
      # Docker's networks. Only Caddy can reach the app, whose port is not published.
      PYRAMIDE_TRUSTED_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
    volumes:
      - app:/data
      # Used once PYRAMIDE_BACKUP_DIR is /backups.
      - ${BACKUP_DISK:-backups}:/backups
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }
    init: true
    restart: unless-stopped
    logging: &rotated
      driver: local

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: pyramide
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD to a long random text}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "pyramide"]
      interval: 5s
      retries: 12
    restart: unless-stopped
    logging: *rotated

  redis:
    image: redis:7
    # It holds only pushes and rate limits, so nothing is saved.
    command: ["redis-server", "--save", "", "--maxmemory", "128mb", "--maxmemory-policy", "allkeys-lru"]
    healthcheck:
      test: ["CMD", "redis-cli", "ping"]
      interval: 5s
    restart: unless-stopped
    logging: *rotated

  caddy:
    image: caddy:2
    environment:
      DOMAIN: ${DOMAIN:?Set DOMAIN to the host name of the site}
    ports:
      - "80:80"
      - "443:443"
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - caddy:/data
    healthcheck:
      test: ["CMD", "nc", "-z", "127.0.0.1", "443"]
      interval: 10s
    depends_on:
      - app
    restart: unless-stopped
    logging: *rotated

volumes:
  app:
  backups:
  postgres:
  caddy:
