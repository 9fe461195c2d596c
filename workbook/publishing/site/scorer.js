// How the search ranks pages: by Sphinx's own weights, and by how often a page has the words.
// Hyphens are dropped, so that "k-fold" is one word and not the letter k and a fold.
var Scorer = {
  title: 15, partialTitle: 7, term: 5, partialTerm: 2,
  objNameMatch: 11, objPartialMatch: 6, objPrio: {}, objPrioDefault: 0,
  score([page, , , , score]) {
    const query = new URLSearchParams(location.search).get("q") ?? "";
    const words = query.toLowerCase().replaceAll("-", "").match(/[\p{L}\p{N}_]+/gu) ?? [];
    const counts = new Map(Object.entries(wordCounts[page] ?? {}));
    const often = Math.min(...words.map((word) => counts.get(word) ?? 0));
    const weight = page.startsWith("chapters/") ? 10 : 3; // a chapter explains; the rest only lists
    return score + weight * Math.log2(1 + often);
  },
};
