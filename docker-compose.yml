# Everything as servers. Copy .env.example to .env first. docs/servers.md says what has been run.
name: clickgate

x-airflow: &airflow
  build: { context: ., dockerfile: docker/airflow.Dockerfile }
  environment:
    AIRFLOW__CORE__EXECUTOR: LocalExecutor
    AIRFLOW__CORE__LOAD_EXAMPLES: "false"
    AIRFLOW__CORE__DAGS_FOLDER: /project/dags
    AIRFLOW__CORE__DAGS_ARE_PAUSED_AT_CREATION: "false"
    AIRFLOW__CORE__DAGBAG_IMPORT_TIMEOUT: "120"
    AIRFLOW__CORE__EXECUTION_API_SERVER_URL: http://airflow-api:8080/execution/
    AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_PASSWORDS_FILE: /opt/airflow/login.json
    AIRFLOW__DAG_PROCESSOR__DAG_FILE_PROCESSOR_TIMEOUT: "150"
    AIRFLOW__API__BASE_URL: http://127.0.0.1:8080
    AIRFLOW__API_AUTH__JWT_SECRET: ${AIRFLOW_JWT_SECRET:?set it in .env}
    AIRFLOW__COSMOS__ENABLE_TELEMETRY: "false"
    AIRFLOW__DATABASE__SQL_ALCHEMY_CONN: postgresql+psycopg2://airflow:${POSTGRES_PASSWORD:?set it in .env}@postgres/airflow
    AIRFLOW_CONN_CLICKHOUSE_DEFAULT: clickhouse://clickgate:${CLICKHOUSE_PASSWORD:?set it in .env}@clickhouse:8123
    AIRFLOW_ADMIN_PASSWORD: ${AIRFLOW_ADMIN_PASSWORD:?set it in .env}
    CLICKGATE_PROJECT: /project
    KAFKA_BOOTSTRAP_SERVERS: kafka:19092
  volumes:
    - airflow:/opt/airflow
    - ./dags:/project/dags:ro
    - ./dbt_project:/project/dbt_project:ro
    # dbt_project/dbt_packages/machinery points here.
    - ./src/clickgate/machinery:/project/src/clickgate/machinery:ro
    - ./profiles:/project/profiles:ro
    - ./sources.yml:/project/sources.yml:ro
    - ./seeds:/project/seeds:ro
  restart: unless-stopped
  depends_on:
    airflow-init: { condition: service_completed_successfully }
    clickhouse: { condition: service_healthy }

x-health: &health { interval: 10s, timeout: 20s, retries: 12, start_period: 60s }

services:
  clickhouse:
    image: clickhouse/clickhouse-server:26.9
    environment:
      CLICKHOUSE_USER: clickgate
      CLICKHOUSE_PASSWORD: ${CLICKHOUSE_PASSWORD:?set it in .env}
      CLICKHOUSE_READER_PASSWORD: ${CLICKHOUSE_READER_PASSWORD:?set it in .env}
    ports: ["127.0.0.1:8123:8123"]
    volumes:
      - clickhouse:/var/lib/clickhouse
      - ./src/clickgate/warehouse/reader.xml:/etc/clickhouse-server/users.d/reader.xml:ro
    ulimits: { nofile: 262144 }
    restart: unless-stopped
    healthcheck:
      <<: *health
      test: [CMD, wget, --quiet, --spider, "http://127.0.0.1:8123/ping"]

  kafka:
    image: apache/kafka:4.1.1
    # The image drops all of its defaults once one setting is given.
    environment:
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: HOST://:9092,INSIDE://:19092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: HOST://127.0.0.1:9092,INSIDE://kafka:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,INSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    restart: unless-stopped
    healthcheck:
      <<: *health
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "kafka:19092", --list]

  postgres:
    image: postgres:16.10
    environment:
      POSTGRES_USER: airflow
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    restart: unless-stopped
    healthcheck:
      <<: *health
      test: [CMD, pg_isready, --username, airflow]

  airflow-init:
    <<: *airflow
    command:
      - bash
      - -c
      - >-
        printf '{"admin": "%s"}' "$$AIRFLOW_ADMIN_PASSWORD" > /opt/airflow/login.json
        && airflow db migrate && airflow pools set clickhouse 4 "Work on ClickHouse"
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }

  airflow-api:
    <<: *airflow
    command: api-server
    ports: ["127.0.0.1:8080:8080"]
    healthcheck:
      <<: *health
      test: [CMD, curl, --fail, "http://127.0.0.1:8080/api/v2/monitor/health"]

  airflow-scheduler:
    <<: *airflow
    command: scheduler
    healthcheck:
      <<: *health
      test: [CMD, airflow, jobs, check, --job-type, SchedulerJob, --local]

  airflow-dag-processor:
    <<: *airflow
    command: dag-processor
    healthcheck:
      <<: *health
      test: [CMD, airflow, jobs, check, --job-type, DagProcessorJob, --local]

  superset:
    build: { context: docker, dockerfile: superset.Dockerfile }
    command:
      - bash
      - -c
      - >-
        PYTHONPATH=/set-up python -m in_superset /dashboards/clickgate /set-up/originals-0.1.zip
        && exec /usr/bin/run-server.sh
    environment:
      SUPERSET_CONFIG_PATH: /dashboards/superset_config.py
      SUPERSET_SECRET_KEY: ${SUPERSET_SECRET_KEY:?set it in .env}
      SUPERSET_ADMIN_PASSWORD: ${SUPERSET_ADMIN_PASSWORD:?set it in .env}
      CLICKHOUSE_HOST: clickhouse
      CLICKHOUSE_PORT: "8123"
      CLICKHOUSE_USER: reader
      CLICKHOUSE_PASSWORD: ${CLICKHOUSE_READER_PASSWORD:?set it in .env}
    ports: ["127.0.0.1:8088:8088"]
    volumes:
      - superset:/app/superset_home
      - ./dashboards:/dashboards:ro
      - ./src/clickgate/services/in_superset:/set-up/in_superset:ro
      - ./src/clickgate/project/originals-0.1.zip:/set-up/originals-0.1.zip:ro
    restart: unless-stopped
    depends_on:
      clickhouse: { condition: service_healthy }
    healthcheck:
      <<: *health
      test: [CMD, curl, --fail, "http://127.0.0.1:8088/health"]

  metrics:
    build: { context: ., dockerfile: docker/airflow.Dockerfile }
    entrypoint: [clickgate, metrics, --host, 0.0.0.0]
    # As process 1, Python would ignore the signal to stop.
    init: true
    environment:
      CLICKHOUSE_HOST: clickhouse
      CLICKHOUSE_USER: clickgate
      CLICKHOUSE_PASSWORD: ${CLICKHOUSE_PASSWORD:?set it in .env}
      CLICKGATE_PROJECT: /project
      KAFKA_BOOTSTRAP_SERVERS: kafka:19092
    ports: ["127.0.0.1:9786:9786"]
    volumes:
      - ./dbt_project:/project/dbt_project:ro
      - ./sources.yml:/project/sources.yml:ro
    restart: unless-stopped

  prometheus:
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - prometheus:/prometheus
      - ./monitoring/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./monitoring/alerts.yml:/etc/prometheus/alerts.yml:ro
    restart: unless-stopped
    depends_on: [metrics]

  grafana:
    image: grafana/grafana:12.2.1
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_ADMIN_PASSWORD:-${AIRFLOW_ADMIN_PASSWORD:?set it in .env}}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/pipeline.json
      # Each of these would call out to the internet.
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
      GF_NEWS_NEWS_FEED_ENABLED: "false"
      GF_PLUGINS_PREINSTALL_DISABLED: "true"
      GF_PLUGINS_PUBLIC_KEY_RETRIEVAL_DISABLED: "true"
      GF_SECURITY_DISABLE_GRAVATAR: "true"
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - grafana:/var/lib/grafana
      - ./monitoring/grafana/provisioning/datasources:/etc/grafana/provisioning/datasources:ro
      - ./monitoring/grafana/provisioning/dashboards:/etc/grafana/provisioning/dashboards:ro
      - ./monitoring/grafana/dashboards:/etc/grafana/dashboards:ro
    restart: unless-stopped
    depends_on: [prometheus]

volumes:
  { clickhouse: {}, kafka: {}, postgres: {}, airflow: {}, superset: {}, prometheus: {}, grafana: {} }
