// The filters live in the address, so that a figure can link to its errors and Back works.
const form = one("form"), AT_A_TIME = 8;

function pickSentences({word, type, dictionary, corpus, show, order}) {
  // A type is "R" and one of the reference's, which is missed, or "T" and a tested one, which is wrong.
  const [isTested, name] = [type[0] === "T", type.slice(1)];
  const errorsIn = parse => (isTested ? parse.wrong : parse.missed).filter(each => each === name).length;
  const hasErrors = parse => type ? errorsIn(parse) > 0 : parse.missed.length + parse.wrong.length > 0;
  const words = fold(word).split(/\s+/).filter(Boolean);
  const wanted = {
    "": () => true,
    errors: ({parses}) => parses.some(hasErrors),
    right: ({parses}) => !parses.some(hasErrors),
    failed: ({parses}) => parses.some(parse => parse.failed),
    differ: ({sentence}) => sentence.differ,
  }[show];
  const hasType = ({sentence, parses}) =>
    isTested ? parses.some(parse => parse.types.includes(name)) : sentence.types.includes(name);
  const hasWords = ({sentence}) => {
    sentence.words ??= new Set(fold(`${sentence.tokens} ${sentence.text}`).split(" "));
    return words.every(each => sentence.words.has(each));
  };
  const found = data.sentences
    .filter(sentence => !corpus || data.corpora[sentence.corpus] === corpus)
    .map(sentence => ({sentence, parses: sentence.parses.filter(parse => !dictionary || data.dictionaries[parse.by] === dictionary)}))
    .filter(each => each.parses.length && (!type || hasType(each)) && wanted(each) && (!words.length || hasWords(each)));
  const merits = parses => parses.map(parse => parse.merit);
  const rank = {
    "": ({parses}) => merits(parses).reduce((a, b) => a + b) / parses.length,
    gap: ({sentence}) => Math.min(...merits(sentence.parses)) - Math.max(...merits(sentence.parses)),
    short: ({sentence}) => sentence.tokens.split(" ").length,
    corpus: () => 0,
  }[order];
  for (const each of found) each.rank = rank(each);
  const tally = !type ? [] : data.dictionaries.flatMap((who, by) => {
    const errors = found.flatMap(each => each.parses).filter(parse => parse.by === by).reduce((sum, parse) => sum + errorsIn(parse), 0);
    const what = isTested ? `has ${counted(errors, `wrong ${name} link`)}` : `misses ${counted(errors, `${name} link`)}`;
    return !dictionary || who === dictionary ? `${who} ${what}` : [];
  });
  return {found: found.sort((a, b) => a.rank - b.rank), tally, words};
}

function showSentences() {
  const filters = Object.fromEntries(new FormData(form));
  const {found, tally, words} = pickSentences(filters);
  one("#found").textContent = `${commas(found.length)} of ${counted(data.sentences.length, "sentence")}.`
    + (tally.length ? ` In these, ${tally.join(", and ")}.` : "");
  showSome(one("#list"), found, ({sentence, parses}) => {
    const drawing = make("div", {innerHTML: sentence.reference});
    one(".linkages", drawing).insertAdjacentHTML("beforeend", parses.map(parse => parse.drawing).join(""));
    for (const each of all("b", drawing)) each.classList.toggle("picked", words.includes(fold(each.textContent)));
    for (const each of all("i", drawing)) each.classList.toggle("picked", each.dataset.type === filters.type);
    return make("article", {}, make("p", {dir: "auto"}, sentence.text), make("p", {className: "note"}, sentence.place), drawing);
  }, AT_A_TIME);
}

function followAddress() {
  const [section, query] = location.hash.split("?");
  if (query === undefined) return;
  const given = new URLSearchParams(query);
  for (const field of form.elements) {
    field.value = given.get(field.name) ?? "";
    if (field.selectedIndex < 0) field.selectedIndex = 0;
  }
  showSentences();
  if (section === "#sentences") one(section).scrollIntoView();
}

form.onsubmit = event => event.preventDefault();
form.oninput = () => {
  history.replaceState(null, "", `#sentences?${new URLSearchParams([...new FormData(form)].filter(([, value]) => value))}`);
  showSentences();
};
addEventListener("hashchange", followAddress);
showSentences();
followAddress();
