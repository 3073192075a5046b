# The Skulk server: one static program, and nothing else. From the repository's root:
#     docker build -f docker/Dockerfile -t skulk-server .

ARG BUILDER=rust:1.100-slim-bookworm

# The manifests, with an empty file for each target. Editing the code leaves this as it was.
FROM ${BUILDER} AS outline
WORKDIR /skulk
COPY . .
RUN find . -type f ! -name Cargo.toml ! -name Cargo.lock ! -name lib.rs ! -name main.rs \
        ! -regex '.*/\(bin\|tests\|examples\|benches\)/[^/]*\.rs' -delete \
    && find . -type d -empty -delete \
    && find . -name '*.rs' -exec truncate --size 0 {} +

FROM ${BUILDER} AS build
WORKDIR /skulk
COPY docker/cargo.toml .cargo/config.toml
COPY --from=outline /skulk .
RUN cargo build --locked --release --target host-tuple --package skulk-server --lib
COPY shared shared
COPY server server
COPY LICENSE-* /image/usr/share/doc/skulk/
# Cargo goes by file times, and the sources are older than the empty files that it has just built.
# Packed relocations save 0.3 MB, and need glibc 2.36 or later in the builder.
# A new volume takes the mode of /data, which lets the server run as any user.
RUN find shared server -name '*.rs' -exec touch {} + \
    && cargo rustc --locked --release --target host-tuple --package skulk-server --bin skulk-server \
        -- -C link-arg=-Wl,-z,pack-relative-relocs \
    && install -D target/*/release/skulk-server /image/usr/bin/skulk-server \
    && install -d -m 1777 /image/data

FROM scratch
LABEL org.opencontainers.image.title="Skulk server" \
      org.opencontainers.image.description="The server for Skulk, a top-down co-op stealth game" \
      org.opencontainers.image.licenses="MIT OR Apache-2.0"
COPY --from=build /image /
ENV PATH=/usr/bin SKULK_DATA=/data
USER 65532:65532
VOLUME /data
EXPOSE 7777/udp
HEALTHCHECK --interval=10s --timeout=5s --start-period=10s --retries=3 CMD ["skulk-server", "status"]
ENTRYPOINT ["skulk-server"]
