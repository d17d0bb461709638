FROM python:3.11-slim AS build
WORKDIR /src
COPY requirements/run.txt ./
RUN python -m venv --without-pip /opt/oddboard \
 && pip --python /opt/oddboard/bin/python install --no-cache-dir --require-hashes -r run.txt
COPY . .
RUN pip --python /opt/oddboard/bin/python install --no-cache-dir --no-deps .

FROM python:3.11-slim
RUN useradd --uid 10001 --no-create-home oddboard && install -d -o oddboard -m 700 /data
COPY --from=build /opt/oddboard /opt/oddboard
ENV PATH=/opt/oddboard/bin:$PATH PYTHONUNBUFFERED=1 ODDBOARD_DB=/data/oddboard.db ODDBOARD_HEALTH=8080 \
    XDG_CACHE_HOME=/data/cache
USER 10001
WORKDIR /data
VOLUME /data
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s \
    CMD ["python", "-m", "bot.hosting.healthcheck"]
STOPSIGNAL SIGTERM
ENTRYPOINT ["oddboard"]
CMD ["run"]
