#!/usr/bin/env bash
# Install the package as users do, each way in a new venv outside the checkout, and use it.
#
#     bash benchmarks/shipping.sh
#
# Needs .venv, and Linux's unshare with the right to make mount and network namespaces.
set -euo pipefail
repo=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
git clone --quiet "$repo" clone
"$repo/.venv/bin/python" -m build --wheel --outdir dist clone >/dev/null

use() { # a venv's name, and what to install in it
    python3 -m venv "$1"
    "$1/bin/pip" install --quiet --no-compile --constraint "$repo/constraints.txt" "$2"
    "$1/bin/spacy" semgraph train clone/docs/tutorial/home.csv --output "$1-model" --training.max_steps 40
    "$1/bin/spacy" semgraph parse "$1-model/model-best" "turn on the fan" | grep "switch(device='fan'"
}
use wheel dist/*.whl
use git "git+file://$work/clone"

# A packaged model, in a venv that has never seen its folder, with no network and nothing writable
# but the folder for temporary files.
mkdir packages home scratch
"$repo/.venv/bin/python" -m spacy package wheel-model/model-best packages --name home --build wheel >/dev/null
python3 -m zipfile -e packages/*/dist/*.whl unpacked
grep -i "^Requires-Dist: spacy.semgraph" unpacked/*.dist-info/METADATA
git/bin/pip install --quiet --no-index packages/*/dist/*.whl
find git -name "*.nb[ic]" -delete
unshare --map-root-user --mount --net sh -ec '
    for folder in git home; do mount --bind $folder $folder; mount -o remount,ro,bind $folder; done
    env -i HOME=$PWD/home TMPDIR=$PWD/scratch git/bin/python -c "
import spacy
nlp = spacy.load(\"en_home\")
print(nlp(\"turn on the fan\")._.semgraph)
print(repr(nlp(\"turn on the fan\", component_cfg={\"semgraph\": {\"exclude\": [\"switch\"]}})._.semgraph))"
' | tee /dev/stderr | grep -c "^switch(device='fan'\|^SemGraph" | grep -x 2
echo "All three work."
