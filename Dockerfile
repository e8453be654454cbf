FROM python:3.15-slim-bookworm AS build
COPY . /source
RUN python -m venv /opt/celebvoices && /opt/celebvoices/bin/pip install --no-cache-dir /source

FROM python:3.15-slim-bookworm
RUN apt-get update \
    && apt-get install -y --no-install-recommends ffmpeg fonts-dejavu-core \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 1000 --create-home celebvoices \
    && install -d -o celebvoices -g celebvoices -m 700 /data /cache
COPY --from=build /opt/celebvoices /opt/celebvoices
ENV PATH=/opt/celebvoices/bin:$PATH CELEBVOICES_DATA=/data XDG_CACHE_HOME=/cache
USER 1000
VOLUME ["/data", "/cache"]
EXPOSE 8000
CMD ["celebvoices", "serve", "--host", "0.0.0.0"]
