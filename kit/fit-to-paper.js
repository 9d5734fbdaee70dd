// Waits for the maths, shrinks whatever is wider than the paper, and returns the faults left.
async () => {
  const SMALLEST_ZOOM = 0.65;
  await MathJax.startup.promise;
  await document.fonts.ready;
  const faults = [];
  const report = (element, fault) => {
    const page = element.closest("article").querySelector("h1").textContent;
    faults.push(`${page}: ${fault}: ${element.textContent.trim().replace(/\s+/g, " ").slice(0, 60)}`);
  };

  for (const math of document.querySelectorAll("article .math")) {
    // MathJax sets an unknown macro in red, and carries on.
    const broken = math.querySelector("mjx-merror, [style*='color: red']");
    if (broken || !math.querySelector("mjx-container")) report(math, "this maths was not set");
  }
  for (const wide of document.querySelectorAll("article :is(table, div.math mjx-math)")) {
    const room = wide.parentElement.closest("div, section, dd").clientWidth;
    const zoom = room / wide.getBoundingClientRect().width;
    if (zoom < SMALLEST_ZOOM) report(wide, "this is too wide for the paper");
    else if (zoom < 1) wide.style.zoom = 0.99 * zoom;
  }
  return faults;
}
