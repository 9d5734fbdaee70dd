// The book links to "## L2.1 A dent" as #l21-a-dent. JupyterLab does not know that name,
// and would leave the reader at the top of the page.
(() => {
  // In milliseconds. The first allows for a slow machine, and the second starts once the heading shows.
  const TIME_TO_DRAW = 60_000;
  const TIME_TO_SETTLE = 5_000;
  const letters = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

  async function reveal(page, fragment) {
    await page.revealed;
    const wanted = (text) => letters(text) === letters(decodeURIComponent(fragment));
    // A new page is drawn piece by piece, so follow the heading until the reader moves.
    let deadline = Date.now() + TIME_TO_DRAW;
    for (const type of ["wheel", "keydown", "pointerdown"]) {
      addEventListener(type, () => (deadline = 0), { capture: true, once: true });
    }
    while (Date.now() < deadline && !page.isDisposed) {
      const heading = [...page.node.querySelectorAll("h1, h2, h3")].find((h) => wanted(h.textContent));
      if (heading?.offsetParent) {
        heading.scrollIntoView();
        deadline = Math.min(deadline, Date.now() + TIME_TO_SETTLE);
      } else if (page.content.scrollToItem) {
        // A notebook may draw only the cells in view, so its headings are read from their source.
        const at = page.content.widgets.findIndex(({ headings }) => headings.some((h) => wanted(h.text)));
        // Not scrollToCell, which would open the cell for editing. A later scroll cancels this one.
        if (at >= 0) page.content.scrollToItem(at, "start").catch(() => {});
      }
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
  }

  const plugin = {
    id: "section-links:plugin",
    autoStart: true,
    activate(app) {
      // Or a link to a Markdown page would open its source.
      const registry = app.docRegistry;
      const usual = registry.defaultRenderedWidgetFactory.bind(registry);
      registry.defaultRenderedWidgetFactory = (path) =>
        path.endsWith(".md") ? registry.getWidgetFactory("Markdown Preview") : usual(path);

      app.commands.commandExecuted.connect(async (_, { id, args, result }) => {
        if (id !== "rendermime:handle-local-link" || !args.id) return;
        await result;
        const opened = [...app.shell.widgets("main")].filter((page) => page.context?.path === args.path);
        await Promise.all(opened.map((page) => reveal(page, args.id)));
      });
    },
  };

  // JupyterLab loads an extension as a webpack container. This one imports nothing, so it needs no build.
  window._JUPYTERLAB ??= {};
  window._JUPYTERLAB["section-links"] = { init() {}, get: async () => () => plugin };
})();
