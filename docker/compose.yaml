# `docker compose up` builds the server, starts it, and prints the invite.
# Settings go in a file called .env beside this one: see docs/hosting.md.
services:
  skulk:
    image: ${SKULK_IMAGE:-skulk-server:local}
    build:
      context: ..
      dockerfile: docker/Dockerfile
      args:
        - BUILDER
    pull_policy: build
    restart: unless-stopped
    # The port is the same inside and out, so that the invite has the right one.
    ports:
      - "${SKULK_PORT:-7777}:${SKULK_PORT:-7777}/udp"
    environment:
      - SKULK_LISTEN=[::]:${SKULK_PORT:-7777}
      - SKULK_ADVERTISE
      - SKULK_LEVEL
      - SKULK_PUBLIC
      - SKULK_METRICS
      - SKULK_KEEP_REPLAYS
      - SKULK_MIN_FREE
      - SKULK_MAX_ROOMS
      - SKULK_MAX_PER_ADDRESS
      - SKULK_LOG
      - RUST_LOG
    volumes:
      - skulk-data:/data
    read_only: true
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true
    logging:
      driver: json-file
      options:
        max-size: 10m
        max-file: "3"

# With IPv6 in its network, the server sees each IPv6 player's own address, and not that of Docker's proxy.
# Docker 27 and later obey this option. Earlier ones pass over it, where `enable_ipv6` would stop them.
networks:
  default:
    driver_opts:
      com.docker.network.enable_ipv6: "${SKULK_IPV6:-true}"

volumes:
  skulk-data:
