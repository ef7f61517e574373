import ast
import re
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "spacy_semgraph"


def name_of(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


FILES = {name_of(path): path for path in PACKAGE.rglob("*.py")}


def imported_by(module):
    """Also inside functions, and for types alone."""
    package = ".".join(FILES[module].parent.relative_to(ROOT).parts)
    for node in ast.walk(ast.parse(FILES[module].read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.level:
            source = resolve_name("." * node.level + (node.module or ""), package)
            for name in node.names:
                yield f"{source}.{name.name}" if f"{source}.{name.name}" in FILES else source


def test_imports_point_down_the_documented_layers():
    page = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    cells = re.findall(r"^\| (`.*?`) \|", page.split("| Layers |")[1].split("\n\n")[0], re.M)
    depths = {name: i for i, cell in enumerate(cells) for name in re.findall(r"[\w/]+", cell)}

    def layer(module):
        parts = module.split(".")[1:3]
        return "/".join(parts) if "/".join(parts) in depths else parts[0]

    upward = [
        f"{module} imports {other}"
        for module in FILES.keys() - {PACKAGE.name}
        for other in imported_by(module)
        if layer(other) != layer(module) and depths[layer(other)] <= depths[layer(module)]
    ]
    assert upward == []


def test_no_files_import_each_other_in_a_circle():
    graph = {module: set(imported_by(module)) for module in FILES}
    assert len(list(TopologicalSorter(graph).static_order())) == len(FILES)


def test_one_place_picks_the_formalism():
    picking = [
        module
        for module in FILES
        if not module.startswith((f"{PACKAGE.name}.parsers.tree", f"{PACKAGE.name}.parsers.graph"))
        if any(
            other.endswith(("tree.formalism", "graph.formalism")) for other in imported_by(module)
        )
    ]
    assert picking == [f"{PACKAGE.name}.pipeline.formalisms"]
    asking = r"(isinstance|type)\(.*\b(\w*(Formalism|Inventory|Supervision|Heads|Sizes))\b"
    assert [
        name for name, path in FILES.items() if re.search(asking, path.read_text("utf-8"))
    ] == []


def test_the_docs_link_to_what_exists():
    for page in [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")]:
        prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / file if file else page
            assert target.exists(), f"{page.name}: {file}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
                slugs = [h.lower().replace(" ", "-").replace("`", "") for h in headings]
                assert anchor in slugs, f"{page.name}: {anchor}"
