// Run in a page of the book by check.py: unfold everything, and list what a reader would see amiss.
async () => {
  await document.fonts.ready;
  const article = document.querySelector("article");
  const all = (selector) => [...article.querySelectorAll(selector)];
  const faults = [];
  const report = (what, text) => faults.push(`${what}: ${text.trim().slice(0, 100)}`);

  for (const fold of all("details[open]")) report("not folded", fold.textContent);
  for (const fold of all("details")) fold.open = true;

  const texts = document.createTreeWalker(article, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const { data, parentElement } = texts.currentNode;
    if (parentElement.closest("pre, code, script, style, mjx-container")) continue;
    if (/\\[a-zA-Z([]|\$\$|\$[^$]+\$/.test(data)) report("raw LaTeX", data);
  }
  // On a desktop a formula may shrink by a fifth, and may not scroll.
  for (const formula of innerWidth > 1000 ? all("div.math mjx-container") : []) {
    const size = (box) => parseFloat(getComputedStyle(box).fontSize);
    if (size(formula) < 0.9 * size(formula.parentElement)) report("too wide a formula", formula.textContent);
    else if (formula.firstChild.offsetWidth > formula.parentElement.clientWidth) report("a formula scrolls", formula.textContent);
  }

  for (const view of all("script[type*='jupyter.widget']")) report("blank widget", view.text);
  for (const image of all("img")) {
    image.loading = "eager";
    await image.decode().catch(() => report("blank picture", image.src));
    if (!image.alt || /\.(png|svg|gif)$/.test(image.alt)) report("no alt text", image.src);
  }

  const width = document.documentElement.clientWidth;
  const scrolls = (e) => e !== article && (/auto|scroll/.test(getComputedStyle(e).overflowX) || scrolls(e.parentElement));
  const spills = (e) => e.getBoundingClientRect().right > width + 1 && !scrolls(e.parentElement);
  const spilt = all("p, img, table, pre, code, mjx-math").find(spills);
  if (spilt || document.documentElement.scrollWidth > width)
    report("wider than the page", spilt?.parentElement.textContent ?? "");
  return faults;
}
