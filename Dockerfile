FROM python:3.12-slim
COPY pyproject.toml requirements-dev.txt README.md /source/
COPY src /source/src
RUN pip install --no-cache-dir --constraint /source/requirements-dev.txt "/source[server]" \
    && useradd --create-home verdict \
    && install --directory --owner verdict --mode 700 /data
USER verdict
WORKDIR /data
ENV VERDICT_DATA_DIR=/data
VOLUME /data
EXPOSE 8787
ENTRYPOINT ["verdict"]
CMD ["serve", "--host", "0.0.0.0"]
