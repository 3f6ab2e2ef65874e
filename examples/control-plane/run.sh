#!/usr/bin/env bash
# The whole loop on one machine, with no model key: server, CI report, promotion, service, rollback.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null; wait; rm -rf "$scratch"' EXIT
cd "$scratch"
export VERDICT_CONFIG_DIR=$scratch/config VERDICT_CACHE_DIR=$scratch/cache

step() { printf '\n== %s\n' "$1"; }

step "Start a server"
verdict init >/dev/null
verdict serve --port 0 >server.log &
until grep -qs Serving server.log; do kill -0 $! && sleep 0.1; done
echo "server: $(grep -o 'http://.*' server.log)" >>verdict.yaml
grep -o 'vk_.*' server.log | verdict login --with-key
verdict project create support-bot
verdict env create prod --protected

step "Release the first version"
verdict push rubrics/support.yaml
verdict run -r rubrics/support.yaml -d cases.jsonl --report
verdict promote rubrics/support.yaml --env prod --yes

step "Start a service, with a key that can only read"
mkfifo messages replies
VERDICT_HUB_KEY=$(verdict keys create --name service --scope read:rubrics) python "$here/service.py" <messages >replies &
exec 3>messages 4<replies

# Asks the service until it answers with the version that prod runs.
ask() {
  local wanted version source team
  wanted=$(verdict env show prod | awk '{print $2}')
  while echo "One earbud makes no sound, I'd like a replacement." >&3 && read -r version source team <&4; do
    if [ "$version" = "$wanted" ]; then
      echo "The service sends a broken earbud to: $team ($version, $source)"
      return
    fi
    sleep 0.2
  done
  return 1
}
ask

step "CI compares the edit with what prod runs, and reports the numbers"
VERDICT_HUB_KEY=$(verdict keys create --name ci --scope report read:rubrics) \
  verdict diff --base support --env prod --head rubrics/support-v2.yaml -d cases.jsonl --report

step "Promote it. The service picks it up without a restart"
verdict push rubrics/support-v2.yaml
verdict promote rubrics/support-v2.yaml --env prod --note "describe each team in customers' words" --yes
ask

step "Roll back"
verdict rollback support --env prod --yes
ask
verdict env history --env prod
