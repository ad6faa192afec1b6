# A team's Sluice on one machine. docs/reference/containers.md says how to start it and sign in.
name: sluice

x-confined: &confined
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']

x-team: &team
  SLUICE_DATABASE_URL: postgresql://sluice:${POSTGRES_PASSWORD:?set it in .env, to what `openssl rand -hex 32` prints}@postgres/sluice
  SLUICE_REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env, to what `openssl rand -hex 32` prints}@redis
  SLUICE_SECRET_KEY: ${SLUICE_SECRET_KEY:?set it in .env, to what `openssl rand -hex 32` prints}
  SLUICE_PUBLIC_URL: ${SLUICE_PUBLIC_URL:-http://localhost:7420}

x-node: &node
  <<: *confined
  build:
    context: .
    args:
      AGENTS: ${AGENTS-claude}
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }
  healthcheck:
    test: [CMD, curl, --fail, --silent, --noproxy, '*', 'http://127.0.0.1:7420/healthz']
    interval: 10s
    start_period: 1m

services:
  postgres:
    <<: *confined
    image: docker.io/library/postgres:18
    user: postgres
    shm_size: 256m
    tmpfs: [/tmp, '/var/run/postgresql:mode=1777']
    environment:
      POSTGRES_USER: sluice
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD-}
    volumes: ['postgres:/var/lib/postgresql']
    healthcheck:
      # Over TCP, which the server that only sets the database up does not listen on.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, sluice]
      interval: 5s
      start_period: 1m

  redis:
    <<: *confined
    image: docker.io/library/redis:8
    user: redis
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD-}
    # The password stays off the command line. Nothing is saved, since Postgres holds all that matters.
    command:
      - sh
      - -c
      - |
        exec redis-server - <<END
        requirepass $$REDISCLI_AUTH
        maxmemory-policy noeviction
        save ""
        END
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s

  server:
    <<: *node
    command: [serve, --port, '7420']
    hostname: server
    environment:
      <<: *team
      SLUICE_LISTEN: 0.0.0.0
      SLUICE_TRUSTED_PROXIES: ${SLUICE_TRUSTED_PROXIES-}
    # Nothing on this port is encrypted. Others reach it through a proxy that adds HTTPS.
    ports: ['127.0.0.1:7420:7420']
    volumes: ['server:/home/node']
    stop_grace_period: 40s

  worker:
    <<: *node
    command: [worker, --port, '7420']
    hostname: worker
    environment:
      <<: *team
      SLUICE_DRAIN_SECONDS: 600
    volumes: ['worker:/home/node']
    stop_grace_period: 11m
    # Bubblewrap needs no capability, but must make a user namespace, mount in it, and mount a new /proc.
    security_opt:
      - no-new-privileges:true
      - seccomp=./deploy/seccomp.json
      - apparmor=unconfined
      - systempaths=unconfined

volumes:
  postgres:
  server:
  worker:
