// Whatever scrolls sideways must be reachable by keyboard, and a table must say that it does.
function markScrollers() {
  const boxes = "pre, .highlight, div.output, div.math, div.math > mjx-container, .pst-scrollable-table-container";
  for (const box of document.querySelectorAll(`article :is(${boxes})`)) {
    const tooWide = box.scrollWidth > box.clientWidth;
    box.classList.toggle("scrolls", tooWide);
    if (tooWide || box.scrollHeight > box.clientHeight) box.tabIndex = 0;
  }
}
addEventListener("load", () => Promise.resolve(window.MathJax?.startup?.promise).then(markScrollers));
addEventListener("resize", markScrollers);
addEventListener("toggle", markScrollers, true);

// Paper is white, so a page is printed light.
addEventListener("beforeprint", () => {
  const { dataset } = document.documentElement;
  const { theme } = dataset;
  dataset.theme = "light";
  addEventListener("afterprint", () => { dataset.theme = theme; }, { once: true });
});

// On a phone, the drawer would stay over the section that was just chosen from it.
addEventListener("click", ({ target }) => {
  target.closest("a[href]")?.closest("dialog")?.close();
});

addEventListener("DOMContentLoaded", () => {
  // Or the browser may show a notebook's JSON instead of saving it.
  for (const link of document.querySelectorAll("a.btn-download-source-button")) link.download = "";
});

// A fold's generic label would hide its visible words from a screen reader or voice control.
document.addEventListener("DOMContentLoaded", () => {
  for (const summary of document.querySelectorAll("details.hide > summary[aria-label]")) {
    summary.removeAttribute("aria-label");
  }
});
