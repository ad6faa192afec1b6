# One image for servers and workers. See docs/reference/containers.md.
ARG BASE=docker.io/library/node:24-bookworm-slim

FROM $BASE AS build
WORKDIR /source
COPY package.json package-lock.json .npmrc ./
COPY server/package.json server/
COPY web/package.json web/
COPY scripts/build.js scripts/
RUN node scripts/build.js install
COPY . .
RUN node scripts/build.js
# The files of the package, and the locked dependencies that it runs on.
RUN mkdir /opt/sluice \
  && cp -r --parents package.json package-lock.json LICENSE $(node -p "require('./package.json').files.join(' ')") /opt/sluice \
  && cd /opt/sluice \
  && npm ci --omit=dev --ignore-scripts --workspaces=false \
  && chmod +x server/dist/cli/main.js

FROM $BASE
RUN apt-get update \
  && apt-get install -y --no-install-recommends bubblewrap ca-certificates curl git openssh-client tini \
  && rm -rf /var/lib/apt/lists/*
COPY --from=build /opt/sluice /opt/sluice
RUN ln -s /opt/sluice/server/dist/cli/main.js /usr/local/bin/sluice

# The ids of shipped agents, with spaces between. Each is installed at the version that Sluice pins.
ARG AGENTS=claude
RUN set -e; for agent in $AGENTS; do \
    package=$(sed -n "s/^package: //p" "/opt/sluice/specialists/agents/$agent.yaml"); \
    npm install --global "$(echo "$package" | tr -d "'")"; \
  done; rm -rf /root/.npm

# The base image's `node`. Its home holds the data folder, the agents' sign-ins and git's credentials.
USER 1000:1000
ENV HOME=/home/node
WORKDIR /home/node
EXPOSE 7420
ENTRYPOINT ["tini", "--", "sluice"]
CMD ["serve"]
