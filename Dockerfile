FROM node:26-bookworm-slim AS web
WORKDIR /source/web
COPY web/package.json web/package-lock.json ./
RUN npm ci --omit=dev
COPY proto ../proto
COPY web .
RUN npm run build

FROM rust:1.100-bookworm AS server
WORKDIR /source
COPY . .
COPY --from=web /source/web/dist /web
RUN THRONG_WEB_DIST=/web cargo build --release --locked && strip target/release/throng
# The image holds the program, the libraries that it loads, root certificates and a data folder.
RUN mkdir -p /image/data && cp target/release/throng /image/ && chown 65534:65534 /image/data \
    && cp --parents --dereference $(ldd /image/throng | grep -o '/[^ ]*') /etc/ssl/certs/ca-certificates.crt /image

FROM scratch
COPY --from=server /image /
COPY --from=server --chown=65534:65534 /image/data /data
USER 65534:65534
ENV THRONG_LISTEN=0.0.0.0:8080 THRONG_DATA_DIR=/data
EXPOSE 8080 8080/udp
ENTRYPOINT ["/throng"]
