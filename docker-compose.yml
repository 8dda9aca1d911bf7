# A production site. Fill in .env (see .env.example), then: docker compose up -d --build
name: mkq

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  ulimits:
    core: 0  # a crash must not write a photo to disk
    nofile: 65536  # each chat socket is an open file, and two in Caddy
  logging:
    driver: local  # which rotates

x-mkq: &mkq
  <<: *service
  build: .
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  networks: [inside]
  environment:
    MKQ_URL: ${MKQ_URL:?set it in .env, like https://mkq.example.edu}
    EMAIL_URL: ${EMAIL_URL:?set it in .env, like smtp+tls://user:password@mail.example.edu:587}
    SECRET_KEY: ${SECRET_KEY:?set it in .env, from openssl rand -hex 32}
    MKQ_ADDRESS_KEY: ${MKQ_ADDRESS_KEY:?set it in .env, from openssl rand -hex 32}
    PGPASSWORD: &database-password ${POSTGRES_PASSWORD:?set it in .env, from openssl rand -hex 32}
    MKQ_NAME: ${MKQ_NAME:-}
    MKQ_FROM_EMAIL: ${MKQ_FROM_EMAIL:-}
    MKQ_MAIL_QUOTA: ${MKQ_MAIL_QUOTA:-}
    MKQ_MAIL_CONNECTIONS: ${MKQ_MAIL_CONNECTIONS:-}
    MKQ_TIME_ZONE: ${MKQ_TIME_ZONE:-}
    MKQ_METRICS_TOKEN: ${MKQ_METRICS_TOKEN:-}
    MKQ_LOG_LEVEL: ${MKQ_LOG_LEVEL:-}
    MKQ_DATABASE_CONNECTIONS: ${MKQ_DATABASE_CONNECTIONS:-10}
    DATABASE_URL: postgres://mkq@postgres/mkq
    REDIS_URL: redis://redis/0
    FORWARDED_ALLOW_IPS: "*"  # from outside, only Caddy can reach the web processes
    HOME: /tmp
    OMP_NUM_THREADS: "1"  # the processes are the parallelism
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_healthy}

x-worker-health: &worker-health
  test: celery --app mkq inspect ping --destination celery@$$HOSTNAME --timeout 10
  interval: 1m
  timeout: 40s
  start_period: 1m

services:
  caddy:
    <<: *service
    image: caddy:2.11-alpine
    working_dir: /etc/caddy
    # Caddy would take a slash at the end of the URL for the only path to serve.
    command: [sh, -c, 'MKQ_URL=$$(echo $$MKQ_URL | sed "s,/*$$,,") exec caddy run']
    ports: ["80:80", "443:443", "443:443/udp"]
    networks: [outside]
    environment:
      MKQ_URL: ${MKQ_URL}
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    depends_on:
      web: {condition: service_healthy}
    healthcheck:
      test: wget -q -O /dev/null http://127.0.0.1:2019/config/

  web:
    <<: *mkq
    command: mkq serve --collected --host 0.0.0.0 --workers ${MKQ_WEB_PROCESSES:-2}
    networks: [inside, outside]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health/ready/')"]
      interval: 10s
      timeout: 5s
      start_period: 2m

  worker:
    <<: *mkq
    command: celery --app mkq worker --queues general --concurrency ${MKQ_WORKER_PROCESSES:-4} --without-mingle --without-gossip
    networks: [inside, outside]  # for mail and pushes
    stop_grace_period: 1m
    healthcheck: *worker-health

  photo-worker:
    <<: *mkq
    command: celery --app mkq worker --queues photos --concurrency ${MKQ_PHOTO_PROCESSES:-1} --without-mingle --without-gossip
    healthcheck: *worker-health

  beat:
    <<: *mkq
    command: celery --app mkq beat
    healthcheck:
      <<: *worker-health
      test: mkq doctor beat

  migrate:
    <<: *mkq
    command: mkq migrate --no-input
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}

  postgres:
    <<: *service
    image: postgres:17-alpine
    # By default an error is logged with its statement and its row.
    command: postgres -c log_error_verbosity=terse -c log_min_error_statement=panic
    shm_size: 256mb
    networks: [inside]
    environment:
      POSTGRES_USER: mkq
      POSTGRES_PASSWORD: *database-password
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username mkq
      interval: 5s
      start_period: 1m

  redis:
    <<: *service
    image: redis:7-alpine
    # Photos wait here, so nothing may be saved.
    command: [redis-server, --save, "", --appendonly, "no"]
    read_only: true
    tmpfs: [/data]
    networks: [inside]
    healthcheck:
      test: redis-cli ping | grep -q PONG
      interval: 5s

networks:
  outside:
  inside:
    internal: true

volumes:
  certificates:
  database:
