# It installs and does not build, so one set-up serves every commit with the same dependencies.
# A plain `npm ci` would build, and with --ignore-scripts the first check would install again.
setup: node scripts/build.js install
