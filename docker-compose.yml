# docs/deployment.md explains this file. Settings go into a file named .env beside it.
name: whywhere

x-image: &image
  build: .
  init: true
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-app: &app
  <<: *image
  env_file:
    - path: .env
      required: false
  environment:
    WHYWHERE_DATABASE_URL: postgresql://whywhere@/whywhere?host=/var/run/postgresql
    WHYWHERE_PUBLIC_URL: ${WHYWHERE_PUBLIC_URL:-http://localhost:${PUBLISH_PORT:-8000}}
  volumes:
    - data:/data
    - cache:/cache
    - socket:/var/run/postgresql:ro
  depends_on:
    database:
      condition: service_healthy
  stop_grace_period: 20s

services:
  web:
    <<: *app
    command: [serve, --no-browser, --port, "8000", --workers, "0"]
    ports:
      - ${PUBLISH_ADDRESS:-127.0.0.1}:${PUBLISH_PORT:-8000}:8000

  worker:
    <<: *app
    command: [worker]
    networks: [cluster]
    # It listens on no port. It replaces its own processes, and Docker replaces it.
    healthcheck:
      disable: true

  # It has no password because it has no network: only containers that mount its socket reach it.
  database:
    image: postgres:17-bookworm
    restart: unless-stopped
    network_mode: none
    command: [postgres, -c, listen_addresses=]
    environment:
      POSTGRES_USER: whywhere
      POSTGRES_HOST_AUTH_METHOD: trust
    volumes:
      - database:/var/lib/postgresql/data
      - socket:/var/run/postgresql
    healthcheck:
      # At the first start, a temporary server answers while the entrypoint is still process 1.
      test: grep -qx postgres /proc/1/comm && pg_isready --username whywhere
      interval: 5s
      start_period: 60s

  # Dask runs whatever it is sent, so its ports are never published.
  scheduler:
    <<: *image
    profiles: [cluster]
    entrypoint: [dask, scheduler, --no-dashboard, --port, "8786"]
    networks: [cluster]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as web; web.build_opener(web.ProxyHandler({})).open('http://127.0.0.1:8787/health')"]
      interval: 10s
      start_period: 60s

  cluster-worker:
    <<: *image
    profiles: [cluster]
    entrypoint: [dask, worker, "tcp://scheduler:8786", --nthreads, "1", --no-dashboard]
    networks: [cluster]
    depends_on:
      scheduler:
        condition: service_healthy
    healthcheck:
      disable: true

networks:
  cluster:
    internal: true

volumes:
  data:
  cache:
  database:
  socket:
