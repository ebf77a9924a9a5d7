# An image for Kubernetes. From the repository's root: docker build --file conf/Dockerfile --tag IMAGE .
# Name a Spark image of your cluster's version. For an object store it needs that store's connector.
ARG SPARK_IMAGE=spark:4.0.1-python3
FROM ${SPARK_IMAGE}
USER root

# Spark's images have Python 3.10, which is too old, so uv fetches a newer one.
COPY --from=ghcr.io/astral-sh/uv:0.8 /uv /usr/local/bin/uv
ENV UV_PYTHON_INSTALL_DIR=/opt/python UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1
RUN uv venv --python 3.12 /opt/environment
ENV PYSPARK_PYTHON=/opt/environment/bin/python

COPY setup.cfg pyproject.toml README.md /opt/addcomp-spark/
COPY addcomp_spark /opt/addcomp-spark/addcomp_spark
COPY jobs /opt/addcomp-spark/jobs
# The image has a PySpark of its own.
RUN uv pip install --python "$PYSPARK_PYTHON" /opt/addcomp-spark \
    && uv pip uninstall --python "$PYSPARK_PYTHON" pyspark py4j

USER spark
