#!/usr/bin/env bash
# Installs the last commit as a user would, from a tarball and from its git URL, and follows the installed manual.
set -euo pipefail
cd "$(dirname "$0")/.."

bash scripts/install-test-programs.sh
node scripts/setup.mjs
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
git clone --quiet . "$scratch/clone"
tarball=$(cd "$scratch/clone" && npm ci --no-audit --ignore-scripts >&2 && npm pack --silent | tail -n 1)

for source in "$scratch/clone/$tarball" "git+file://$PWD"; do
  project=$(mktemp -d -p "$scratch")
  echo "Node $(node --version), $source"
  (cd "$project" && npm init --yes >/dev/null && npm install -D --no-audit --engine-strict "$source")
  DOCKET_INSTALLED_IN=$project npx jest test/docs "$@"
done
