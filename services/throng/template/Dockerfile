# `throng` is a second build context, with Throng's source; docker-compose.yml names it.

FROM node:26-bookworm-slim AS web
COPY --from=throng proto /source/proto
COPY --from=throng web /source/web
WORKDIR /source/web
RUN npm ci --omit=dev && npm run build

FROM rust:1.100-bookworm AS server
COPY --from=throng . /throng
COPY --from=web /source/web/dist /web
WORKDIR /source
COPY . .
RUN sed -i 's|^throng = { path = .*|throng = { path = "/throng/services/throng" }|' Cargo.toml \
    && THRONG_WEB_DIST=/web cargo build --release && strip target/release/{name}
RUN mkdir -p /image/data && cp target/release/{name} /image/throng \
    && cp --parents --dereference $(ldd /image/throng | grep -o '/[^ ]*') /etc/ssl/certs/ca-certificates.crt /image

FROM scratch
COPY --from=server /image /
COPY --from=server --chown=65534:65534 /image/data /data
USER 65534:65534
ENV THRONG_LISTEN=0.0.0.0:8080 THRONG_DATA_DIR=/data
EXPOSE 8080 8080/udp
ENTRYPOINT ["/throng"]
