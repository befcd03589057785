FROM python:3.11-slim-bookworm AS build
RUN python -m venv /opt/pyramidekabale
ENV PATH=/opt/pyramidekabale/bin:$PATH PIP_NO_CACHE_DIR=1
WORKDIR /source
COPY requirements/run.txt .
RUN pip install -r run.txt
COPY . .
RUN pip install --no-deps .

FROM python:3.11-slim-bookworm
RUN useradd --system --uid 10001 pyramide && install -d -o pyramide -m 700 /data /backups
COPY --from=build /opt/pyramidekabale /opt/pyramidekabale
ENV PATH=/opt/pyramidekabale/bin:$PATH PYRAMIDE_DATA_DIR=/data
USER pyramide
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=10s --start-period=60s \
  CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz', timeout=8)"]
CMD ["pyramidekabale", "serve", "--host", "0.0.0.0"]
