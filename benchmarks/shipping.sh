#!/usr/bin/env bash
# Install the package as users do, each way in a new venv outside the checkout, and use it.
#
#     bash benchmarks/shipping.sh
#
# Needs .venv, and Linux's unshare with the right to make mount and network namespaces.
set -euo pipefail
repo=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null; rm -rf "$work"' EXIT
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

# Each extra alone: what it adds to the wheel's venv is taken out again after it.
wheel/bin/pip freeze >plain.txt
extra() { # its name, and a command that needs it
    wheel/bin/pip install --quiet --no-compile --constraint "$repo/constraints.txt" "$(echo dist/*.whl)[$1]"
    PATH=$work/wheel/bin:$PATH bash -euo pipefail -c "$2"
    wheel/bin/pip freeze | grep -vxFf plain.txt | xargs wheel/bin/pip uninstall --quiet --yes
    echo "The extra $1 works."
}
python3 -c '
import http.server, json, pathlib
class Model(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        message = {"role": "assistant", "content": "mocked"}
        self.wfile.write(json.dumps({"choices": [{"message": message, "finish_reason": "stop"}]}).encode())
server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Model)
pathlib.Path("url").write_text(f"http://127.0.0.1:{server.server_port}/v1")
server.serve_forever()' 2>/dev/null &
extra xlsx '
    python -c "import openpyxl; b = openpyxl.Workbook(); b.active.append([\"stop it\", \"stop()\"]); b.save(\"rows.xlsx\")"
    spacy semgraph check rows.xlsx 2>&1 | grep "1 good row"'
extra amr '
    python -c "
from spacy_semgraph import SemGraph
from spacy_semgraph.corpora.amr import score_smatch
assert score_smatch([(SemGraph.from_penman(\"(g / go-02 :ARG0 (b / boy))\"),) * 2]) == 1"'
extra ray '
    echo "{\"text\": \"turn on the fan\"}" >texts.jsonl
    spacy semgraph parse-corpus wheel-model/model-best texts.jsonl --output parsed --workers 1 --threshold 0
    grep -r "switch(device" parsed'
extra generate '
    spacy semgraph generate --grammar clone/docs/tutorial/tools.json --output made.jsonl --count 10 \
        --endpoint "$(cat url)" --model mock || true  # no row can be made of that reply
    grep -l mocked made.jsonl.replies'
extra serve '
    spacy semgraph serve --upstream "$(cat url)" --log log.jsonl --port 0 2>served & trap "kill $!" EXIT
    until url=$(grep -so "http://127.0.0.1:[0-9]*/v1" served); do kill -0 $!; sleep 1; done
    curl --silent --json "{\"model\": \"m\", \"messages\": [{\"role\": \"user\", \"content\": \"hi\"}]}" \
        "${url%%[[:space:]]*}/chat/completions" | grep mocked'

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
echo "All of them work."
