// Added to the search by html_search_scorer.

// The order of the results. Sphinx drops numbers from a query, so "Theorem 4" would find every
// theorem alike: here a title that holds the whole query comes first, and a lesson before the manual.
var Scorer = {
  score: ([page, title, , , score]) => {
    const words = (text) => ` ${splitQuery(text.toLowerCase()).join(" ")} `;
    const query = words(new URLSearchParams(location.search).get("q"));
    return score + 100 * words(title).includes(query) * (title.includes(" > ") ? 1 : 2) + page.startsWith("notebooks/");
  },
  // Sphinx's own weights.
  objNameMatch: 11,
  objPartialMatch: 6,
  objPrio: { 0: 15, 1: 5, 2: -5 },
  objPrioDefault: 0,
  title: 15,
  partialTitle: 7,
  term: 5,
  partialTerm: 2,
};

// A page opened from a folder may not fetch the others to quote them.
if (location.protocol === "file:") DOCUMENTATION_OPTIONS.SHOW_SEARCH_SUMMARY = false;

// In a quotation 1/√m would read "1/m", so a formula that is more than a row of symbols is left out.
addEventListener("DOMContentLoaded", () => {
  if (typeof Search === "undefined") return;
  const toText = Search.htmlToText;
  const flat = (formula) => (/<m(sqrt|root|frac|su[bp]|table|over|under)/.test(formula) ? "[formula]" : formula);
  Search.htmlToText = (html, anchor) => toText(html.replace(/<mjx-container.*?<\/mjx-container>/gs, flat), anchor);
});
