// Whatever scrolls sideways must be reachable by keyboard.
function markScrollers() {
  for (const box of document.querySelectorAll("article :is(pre, .highlight, .output, .math, mjx-container, .pst-scrollable-table-container)")) {
    if (box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight) box.tabIndex = 0;
  }
}
addEventListener("load", () => Promise.resolve(window.MathJax?.startup?.promise).then(markScrollers));
addEventListener("resize", markScrollers);
addEventListener("toggle", markScrollers, true);

// Paper has no dropdowns, so solutions are opened for printing.
let openedForPrint = [];
addEventListener("beforeprint", () => {
  openedForPrint = [...document.querySelectorAll("details.sd-dropdown:not([open])")];
  for (const details of openedForPrint) details.open = true;
});
addEventListener("afterprint", () => {
  for (const details of openedForPrint) details.open = false;
});
