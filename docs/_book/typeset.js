// Typeset formulas with MathJax, in Node. Reads [[tex, display], …] and writes {html: […], css}.
// Usage: node typeset.js MATHJAX_FOLDER FONT_URL
const [folder, fontURL] = process.argv.slice(2);
const formulas = JSON.parse(require("node:fs").readFileSync(0, "utf8"));

require(folder)
  .init({
    loader: { load: ["input/tex-full", "output/chtml", "a11y/assistive-mml"] },
    tex: { packages: { "[-]": ["noundefined", "noerrors"] }, formatError: (_, error) => fail(error) },
    chtml: { fontURL, matchFontHeight: false },
  })
  .then(({ startup: { adaptor, output, document }, tex2chtml, chtmlStylesheet }) => {
    const html = formulas.map(([tex, display]) => {
      current = tex;
      const node = tex2chtml(tex, { display });
      // Its width in ems, from which the style sheet shrinks a formula that would not fit.
      const width = output.getBBox(output.math, document).w;
      if (display) adaptor.setStyle(node, "--ems", width.toFixed(1));
      return adaptor.outerHTML(node);
    });
    process.stdout.write(JSON.stringify({ html, css: adaptor.textContent(chtmlStylesheet()) }));
  })
  .catch(fail);

let current = "";
function fail(error) {
  console.error(`${error.message} in ${current}`);
  process.exit(1);
}
