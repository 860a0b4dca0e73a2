#!/usr/bin/env bash
# Starts the runner on loopback, and drives an example claim through it over gRPC to a finished job.
# Crossplane and AWS are stand-ins, so this needs no cluster and no credentials.
set -euo pipefail

binary=$(command -v "${1:?usage: scripts/demo.sh PATH/TO/function-emr [EXAMPLE]}")
[[ $binary == /* ]] || binary=$PWD/$binary
example=examples/${2:-smallest}
cd "$(dirname "$0")/.."

log=$(mktemp)
"$binary" --insecure --debug --address 127.0.0.1:0 --metrics-address "" 2>"$log" &
runner=$!
trap 'kill "$runner" 2>/dev/null || true; wait; rm -f "$log"' EXIT

# The system picks the port, and the runner logs it.
until address=$(grep -o -m 1 '127\.0\.0\.1:[1-9][0-9]*' "$log"); do
  if ! kill -0 "$runner" 2>/dev/null; then
    cat "$log" >&2
    exit 1
  fi
  sleep 0.1
done
echo "The runner serves gRPC on $address."

printf '\n$ cat %s\n' "$example/claim.yaml"
cat "$example/claim.yaml"

plan=(plan "$example/claim.yaml" --settings "$example/settings.yaml" --function "$address")
printf '\n$ function-emr %s\n' "${plan[*]}"
"$binary" "${plan[@]}"

if [[ $("$binary" "${plan[@]}" -o yaml) != *"phase: Succeeded"* ]]; then
  echo "The job did not finish." >&2
  exit 1
fi
printf '\nNow try your own: %s plan CLAIM\n' "$1"
