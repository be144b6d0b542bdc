FROM apache/airflow:3.3.2-python3.11
COPY --chown=airflow:root . /tmp/clickgate
RUN pip install --no-cache-dir "apache-airflow==${AIRFLOW_VERSION}" "/tmp/clickgate[airflow]"
