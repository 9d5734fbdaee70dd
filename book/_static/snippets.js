// Search results quote a page's prose. Sphinx would quote its code and raw TeX as well.
addEventListener("DOMContentLoaded", () => {
  Search.htmlToText = (html, anchor) => {
    const page = new DOMParser().parseFromString(html, "text/html");
    const target = page.getElementById(anchor?.slice(1)) ?? page.querySelector("article");
    const part = target.matches("dt") ? target.nextElementSibling : target; // a term's meaning
    for (const term of part.querySelectorAll("dt")) term.append(": ");
    for (const code of part.querySelectorAll(".headerlink, .reading-time, script, style, pre, details.hide, .cell_output table")) code.remove();
    for (const math of part.querySelectorAll(".math")) {
      const tex = math.textContent.trim().slice(2, -2);
      // "y" and "m = 5" read well as they are.
      math.textContent = /[\\^_{]/.test(tex) ? "…" : tex;
    }
    return part.textContent.replace(/\s+/g, " ");
  };
});
