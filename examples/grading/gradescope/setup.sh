#!/usr/bin/env bash
# Gradescope runs this once, as root, to build its image. It installs the package that lies beside it.
set -euo pipefail

if ! node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)' 2>/dev/null; then
  curl -fsSL https://deb.nodesource.com/setup_22.x | bash -
  apt-get install -y nodejs
fi
npm install --global "${AUTOGRADER:-/autograder}"/source/mips-run-*.tgz
