import ast
import re
from importlib.util import resolve_name
from pathlib import Path

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "spacy_semgraph"


def test_imports_point_down_the_documented_layers():
    table = (ROOT / "docs" / "architecture.md").read_text("utf-8").split("## ")[0]
    cells = re.findall(r"^\| (`.*?`) \|", table, re.MULTILINE)
    depths = {name: i for i, cell in enumerate(cells) for name in re.findall(r"\w+", cell)}
    upward = []
    for path in set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"}:
        own = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        package = ".".join(path.parent.relative_to(ROOT).parts)
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level:
                module = resolve_name("." * node.level + (node.module or ""), package)
                layer = f"{module}.{node.names[0].name}".split(".")[1]
                if layer != own and depths[layer] <= depths[own]:
                    upward.append(f"{path.relative_to(ROOT)} imports {layer}")
    assert upward == []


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
