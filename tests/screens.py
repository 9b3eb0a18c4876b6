"""A player at a real browser."""

import re
import shutil

from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

PHONE = {"viewport": {"width": 375, "height": 740}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1400, "height": 880}}
FRIENDLY_NAME = "table.test"  # plain HTTP, and not localhost
QUICK_WASM = "--js-flags=--liftoff-only"  # optimising WebAssembly costs a short run more than it saves
CHROMIUMS = ("chromium-headless-shell", "chromium", "chromium-browser")  # the first opens pages much faster

# Links in a sentence are exempt from the 44 px, as in WCAG.
_SMALL_TARGETS = """() => [...([...document.querySelectorAll("dialog[open]")].at(-1) ?? document)
    .querySelectorAll("button, a, input, select, textarea, summary")]
  .filter(node => node.checkVisibility() && !node.matches(".unseen") && getComputedStyle(node).display !== "inline")
  .filter(node => Math.min(node.offsetWidth, node.offsetHeight) < 44).map(node => node.outerHTML.slice(0, 150))"""
_SIDEWAYS = """() => [document.documentElement, ...document.querySelectorAll("dialog[open], #reading, .panel")]
  .filter(node => node.scrollWidth > node.clientWidth + 1).map(node => node.id || node.nodeName)"""

# Behind a modal dialog the page is inert, so only the dialog is audited.
_AXE = """async rules => (await axe.run([...document.querySelectorAll("dialog:modal")].at(-1) ?? document,
    {resultTypes: ["violations"], preload: false, selectors: false, ...rules}))
  .violations.flatMap(rule => rule.nodes.map(node => `${rule.id}: ${node.html.slice(0, 150)}`))"""

# axe takes minutes over thousands of rows that differ only in their words. So a large page keeps one of each look.
_DROP_LOOK_ALIKES = """() => {
  if (document.querySelectorAll("*").length < 1500) return;
  const own = node => [node.nodeName, node.getAttribute("class"), !node.textContent.trim(), node.getAttributeNames()];
  const [seen, alike] = [new Set(), []];
  const visit = (node, path) => {
    const here = `${path}>${own(node)}`;
    const isNew = !seen.has(here);
    seen.add(here);
    const holdsNew = [...node.children].map(child => visit(child, here)).includes(true);
    if (!isNew && !holdsNew && node.matches("tbody tr, li, p, figure, svg *")) alike.push(node);
    return isNew || holdsNew;
  };
  visit(document.body, "");
  for (const node of alike) if (node.previousElementSibling && !node.id) node.remove();
}"""

# A player who has opened the folds of the side panels finds them open from then on.
OPEN_FOLDS = """for (const type of ["DOMContentLoaded", "redrawn"]) document.addEventListener(type,
  () => document.querySelectorAll("[data-fold]").forEach(fold => fold.open = true))"""


def axe_findings(page, themes=("light", "dark")):
    """Every rule in the first theme, and those about colour in the second too."""
    page.evaluate(_DROP_LOOK_ALIKES)
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    found = []
    for theme, rules in zip(themes, ({}, {"runOnly": ["color-contrast", "link-in-text-block"]}), strict=False):
        page.emulate_media(color_scheme=theme)
        found += [f"{theme} {flaw}" for flaw in page.evaluate(_AXE, rules)]
    return found


def launch(playwright):
    found = next(filter(None, map(shutil.which, CHROMIUMS)), None)
    rules = f"--host-resolver-rules=MAP {FRIENDLY_NAME} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    options = [rules, "--no-proxy-server", "--disable-gpu", "--font-render-hinting=none", QUICK_WASM]
    return playwright.chromium.launch(executable_path=found, args=options)


class Screen:
    def __init__(self, browser, url, size, *, newcomer=False, **options):
        self.phone, self.newcomer = size is PHONE, newcomer
        self.context = browser.new_context(base_url=url, reduced_motion="reduce", **size, **options)
        self.context.set_default_timeout(20_000)
        if not newcomer:
            self.context.add_init_script(OPEN_FOLDS)
        self.errors, self.themes = [], ["dark", "light"]
        self.open_tab()

    def open_tab(self):
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", lambda line: "Content Security" in line.text and self.errors.append(line.text))
        self.journal, self.dialog = self.page.locator("#journal"), self.page.locator("#dialog")
        self.composer = self.page.get_by_role("textbox", name="Story")

    def top(self):
        """What a player can reach: the topmost dialog, or else the page."""
        dialogs = self.page.locator("dialog[open]")
        return dialogs.last if dialogs.count() else self.page

    def button(self, name, within=None):
        return (within or self.page).get_by_role("button", name=re.compile(rf"^\s*{re.escape(name)}")).first

    def tap(self, name, within=None):
        self.button(name, within).click()

    def opens(self, name, title, within=None):
        self.tap(name, within)
        expect(self.dialog.get_by_role("heading", level=2)).to_contain_text(title)
        if name == "Menu" and not self.newcomer:
            expect(self.dialog.locator(".dialog-head .kicker")).to_have_text("Menu")
            for fold in self.dialog.locator("summary").all():
                fold.click()

    def fill(self, label, text):
        self.top().get_by_label(label, exact=True).fill(text)

    def choose(self, label):
        self.top().get_by_label(re.compile(rf"^\s*{re.escape(label)}")).first.check()

    def panel(self, name):
        tab = self.page.locator(f"[data-panel-tab={name}]")
        if self.phone and tab.get_attribute("aria-pressed") != "true":
            tab.click()

    def switch(self, name):
        self.opens("Menu", "")
        self.dialog.get_by_role("switch", name=name).click()
        self.tap("Close", self.dialog)

    def throws(self, title, *faces):
        """Type real dice, and let the focus move on by itself."""
        question = self.page.locator("#question")
        expect(question.get_by_role("heading")).to_have_text(title)
        for face in faces:
            self.page.keyboard.type(str(face))
            if title.endswith(("d10", "d12", "d20")) and face in (1, 2)[: 1 + title.endswith("d20")]:
                self.page.keyboard.press("Enter")

    def write(self, line):
        self.composer.fill(line)
        self.tap("Send") if self.phone else self.composer.press("Enter")

    def reads(self, text):
        expect(self.journal).to_contain_text(text)

    def flaws(self):
        """What axe finds in either theme, controls too small to tap, and anything that scrolls sideways."""
        found = self.page.evaluate(_SMALL_TARGETS) + self.page.evaluate(_SIDEWAYS)
        # A change of theme repaints the page, so each call starts in the theme that the last one ended in.
        self.themes.reverse()
        return found + axe_findings(self.page, self.themes)
