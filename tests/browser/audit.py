from pathlib import Path

AXE = (Path(__file__).parent / "vendor" / "axe.min.js").read_text()
SERIOUS = """async () => (await axe.run({resultTypes: ["violations"], preload: false})).violations
    .filter(found => ["serious", "critical"].includes(found.impact))
    .map(found => `${found.id}: ${found.nodes[0].html}`)"""


def faults_of(page):
    """What axe finds serious, and whether the page is too wide."""
    page.evaluate(AXE)
    is_wide = page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"]
    return page.evaluate(SERIOUS) + ["it is wider than the window"] * is_wide
