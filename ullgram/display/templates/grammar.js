// One view at a time, chosen by the address: #word/dog, #class/noun, #link/S, #search/do, #links.
const {classes, links, guesses, examples} = data;
const LEFT = 0, RIGHT = 1, FEW = 8, EXAMPLES = 4;
const STRAY = 0.002;  // of the count of a class's commonest word
const sum = numbers => numbers.reduce((a, b) => a + b, 0);
const percent = share => share && share < 0.001 ? "<0.1%" : `${(100 * share).toFixed(1)}%`;
const commonest = pairs => [...pairs].sort((a, b) => b[1] - a[1]);
const add = (tally, key, weight = 1) => tally.set(key, (tally.get(key) ?? 0) + weight);
const address = (view, name) => `#${view}/${encodeURIComponent(name)}`;
const fromWall = (example, position) => position ? example.words[position - 1] : "LEFT-WALL";

for (const each of classes) each.tokens = sum(each.counts), each.uses = [[], []];
links.forEach((link, number) => {
  link.totals = link.ends.map(end => sum(end.map(([, weight]) => weight)));
  link.ends = link.ends.map(commonest);
  // A class at a link's left end has that link on its right.
  link.ends.forEach((end, side) => end.forEach(([owner, weight]) => classes[owner].uses[1 - side].push([number, weight])));
});
const usedLinks = links.filter(link => link.ends[LEFT].length);
const allTokens = sum(classes.map(each => each.tokens));

let index;
function sensesByWord() {  // made at the first search, so that the page opens sooner
  if (index) return index;
  index = new Map();
  classes.forEach((owner, number) => owner.words.forEach((word, n) => {
    const key = fold(word), sense = {word, number, count: owner.counts[n]};
    index.get(key)?.push(sense) ?? index.set(key, [sense]);
  }));
  return index;
}

const chip = (view, name, remark, text = name) =>
  make("a", {className: "chip", href: address(view, name)}, text, remark && make("small", {}, remark));
const chips = (...children) => make("p", {className: "chips"}, children);
const classLink = number => make("a", {href: address("class", classes[number].name)}, classes[number].name);
function glimpse(number, most = 4) {  // without the strays that would give a false picture
  const {words, counts} = classes[number], shown = words.slice(0, most).filter((_, n) => counts[n] >= STRAY * counts[0]);
  return shown.join(" ") + (shown.length < words.length ? "\u00a0…" : "") || " ";
}
const title = (name, kind) => make("h1", {}, make("bdi", {}, name), " ", make("small", {}, kind));
const note = text => make("p", {className: "note"}, text);
const section = (heading, ...children) => make("section", {}, make("h2", {}, heading), children);
const columns = (...children) => make("div", {className: "columns"}, children);

// A cell is a number, {share}, {prose}, or anything that `make` takes as a child.
function table(headings, rows) {
  const cell = value => {
    const number = value?.share ?? value;
    if (typeof number !== "number") return make("td", {className: value?.prose ? "prose" : ""}, value?.prose ?? value);
    const element = make("td", {className: "number"}, number === value ? commas(Math.round(number)) : percent(number));
    element.dataset.value = number;
    return element;
  };
  const body = rows.map(row => make("tr", {}, row.map(cell)));
  const head = headings.map((text, n) =>
    make("th", {className: body[0]?.cells[n].matches(".number") ? "number" : ""}, make("button", {}, text)));
  return make("div", {className: "scroll"}, make("table", {}, make("thead", {}, make("tr", {}, head)), make("tbody", {}, body)));
}

function classTable(weighed, total = sum(weighed.map(([, weight]) => weight))) {
  const rows = commonest(weighed).slice(0, FEW).map(([n, weight]) => [{share: weight / (total || 1)}, classLink(n), {prose: glimpse(n)}]);
  const others = weighed.length - rows.length;
  return rows.length ? [table(["Share", "Class", "Words"], rows), others > 0 && note(`And ${commas(others)} more.`)] : note("None.");
}

// `wordFits` and `linkFits` say what to look for and pick out.
function exampleList({wordFits = () => false, linkFits = () => false}) {
  const found = examples.filter(each => each.words.some((word, n) => wordFits(word, each.classes[n])) || each.links.some(([, , link]) => linkFits(link)));
  if (!found.length) return note("No example has it. Give `browse` a corpus that does, with -c.");
  const list = make("div", {className: "leads"});
  queueMicrotask(() => showSome(list, found, example => {
    const article = make("article", {innerHTML: example.drawing});
    all("b:not(.wall)", article).forEach((word, n) => {
      word.classList.toggle("picked", wordFits(example.words[n], example.classes[n]));
      word.onclick = ({target}) => location.hash = target === word ? address("word", example.words[n]) : address("class", target.textContent);
    });
    for (const arc of all("i", article)) {
      arc.classList.toggle("picked", linkFits(links.findIndex(link => link.name === arc.textContent)));
      arc.onclick = () => location.hash = address("link", arc.textContent);
    }
    return article;
  }, EXAMPLES));
  return list;
}

const shapeOf = ({kind, ending}) => ({
  ending: `ends in -${ending}`, number: "has a digit", capital: "starts with a capital",
  hyphen: "has a hyphen", mark: "is a punctuation mark", any: "has no other shape",
})[kind];
const fits = (word, {ending, pattern}) => pattern ? new RegExp(pattern, "u").test(word) : word.length > ending.length && word.endsWith(ending);

function classesView() {
  const order = classes.map((each, n) => [n, each.tokens || each.words.length]);
  const tagged = classes.some(each => each.tag), words = sum(classes.map(each => each.words.length));
  const rows = commonest(order).map(([n]) => [
    classLink(n), ...tagged ? [classes[n].tag] : [], ...allTokens ? [{share: classes[n].tokens / allTokens}] : [],
    classes[n].words.length, {prose: glimpse(n, 12)},
  ]);
  return [
    title(NAME, "grammar"),
    make("p", {className: "lead"}, `${counted(classes.length, "class", "classes")}, ${counted(words, "sense")} of words and ${counted(usedLinks.length, "link type")}. Search for a word, or choose a class.`),
    table(["Class", ...tagged ? ["Tag"] : [], ...allTokens ? ["Of the text"] : [], "Words", "Commonest"], rows),
    one("#about").content.cloneNode(true),
  ];
}

function linksView() {
  const related = links.some(link => link.relation), whole = sum(usedLinks.map(link => link.totals[LEFT]));
  const end = (link, side) => ({prose: link.ends[side].slice(0, 3).map(([n]) => chip("class", classes[n].name)).flatMap(each => [each, " "])});
  const rows = commonest(usedLinks.map(link => [link, link.totals[LEFT]])).map(([link, total]) => [
    make("a", {href: address("link", link.name)}, link.name), ...related ? [link.relation] : [], {share: total / whole}, end(link, LEFT), end(link, RIGHT),
  ]);
  return [title("Link types", commas(rows.length)), table(["Type", ...related ? ["Relation"] : [], "Share", "Left end", "Right end"], rows)];
}

function wordView(word, alsoFound) {
  const senses = [...sensesByWord().get(fold(word)) ?? []].sort((a, b) => b.count - a.count);
  const total = sum(senses.map(sense => sense.count));
  if (!senses.length) {
    const guess = guesses.find(each => fits(word, each)) ?? guesses.at(-1);
    return [
      title(word, "is not a word of the grammar"),
      alsoFound,
      guess.classes.length
        ? [make("p", {}, `An unknown word that ${shapeOf(guess)} is tried in these classes.`), table(["Class", "Words"], guess.classes.map(n => [classLink(n), {prose: glimpse(n, 12)}]))]
        : make("p", {}, "It stays unlinked."),
    ];
  }
  const respelled = senses.some(sense => sense.word !== word);
  const rows = senses.map(sense => [
    ...total ? [{share: sense.count / total}, sense.count] : [], ...respelled ? [sense.word] : [],
    [classLink(sense.number), classes[sense.number].tag && ` (${classes[sense.number].tag})`], {prose: glimpse(sense.number, innerWidth < 600 ? 3 : 10)},
  ]);
  const fitsIn = number => (token, its) => its === number && fold(token) === fold(word);
  const shown = [...new Set(senses.map(sense => sense.number))].filter(number => examples.some(each => each.words.some((token, n) => fitsIn(number)(token, each.classes[n]))));
  return [
    title(word, counted(senses.length, "sense")),
    table([...total ? ["Share", "Seen"] : [], ...respelled ? ["As"] : [], "Class", "Its words"], rows),
    alsoFound,
    shown.map(number => section(["In the class ", classLink(number)], exampleList({wordFits: fitsIn(number)}))),
    note(shown.length ? data.source : "No example has this word, but each class's page has examples of the class."),
  ];
}

function neighbours(owner, side) {
  const tally = new Map();
  for (const [number, weight] of owner.uses[side])
    for (const [other, its] of links[number].ends[side]) add(tally, other, weight * its / (links[number].totals[side] || 1));
  return [...tally];
}

// By the cosine of the square roots of how much each class uses each link.
function alike(number) {
  const size = owner => Math.sqrt(sum(owner.uses.flat().map(([, weight]) => weight))) || 1, tally = new Map();
  classes[number].uses.forEach((uses, side) => uses.forEach(([link, weight]) => {
    for (const [other, its] of links[link].ends[1 - side]) if (other !== number) add(tally, other, Math.sqrt(weight * its));
  }));
  return commonest([...tally].map(([other, product]) => [other, product / size(classes[other])])).slice(0, 5);
}

function classView(name) {
  const number = classes.findIndex(each => each.name === name), owner = classes[number];
  if (!owner) return searchView(name);
  const words = make("p", {className: "chips"});
  showSome(words, owner.words.map((word, n) => [word, owner.counts[n]]), ([word, count]) => chip("word", word, count ? commas(count) : ""), 60);
  const side = (connectors, which) => connectors.filter(each => each[1] === which).map(([link, , multi]) =>
    chip("link", links[link].name, links[link].head === which && "to its head", (multi ? "@" : "") + links[link].name));
  const rules = owner.rules.map(([share, connectors]) => [{share}, [side(connectors, LEFT).reverse(), make("strong", {}, owner.words[0] ?? name), " ", side(connectors, RIGHT)]]);
  const guessed = guesses.filter(each => each.classes.includes(number)), similar = alike(number);
  const endings = guessed.filter(each => each.ending).map(each => each.ending).join(", -");
  const shapes = [...guessed.filter(each => !each.ending), ...endings ? [{kind: "ending", ending: endings}] : []].map(shapeOf);
  const facts = [owner.tag, counted(owner.words.length, "word"), owner.tokens && `${percent(owner.tokens / allTokens)} of the text`];
  return [
    title(name, ["class", ...facts].filter(Boolean).join(" · ")),
    words,
    make("dl", {},
      owner.endings.length > 0 && [make("dt", {}, "Typical endings"), make("dd", {}, owner.endings.map(([ending, share]) => `-${ending} ${Math.round(100 * share)}%`).join(", ") + " of its words")],
      guessed.length > 0 && [make("dt", {}, "Guessed for"), make("dd", {}, `an unknown word that ${shapes.join("; or ")}`)],
      similar.length > 0 && [make("dt", {}, "Links most like"), make("dd", {className: "chips"}, similar.map(([other]) => chip("class", classes[other].name)))]),
    columns(
      section("Likeliest rules", table(["Share", "The word, between its links"], rules)),
      owner.words.length > 0 && section("Examples", exampleList({wordFits: (_, its) => its === number}), note(data.source))),
    columns(section("Linked neighbours on the left", classTable(neighbours(owner, LEFT))), section("Linked neighbours on the right", classTable(neighbours(owner, RIGHT)))),
  ];
}

function linkView(name) {
  const number = links.findIndex(each => each.name === name), link = links[number];
  if (!link) return searchView(name);
  const pairs = new Map();
  for (const each of examples)
    for (const [left, right, its] of each.links) if (its === number) add(pairs, `${fromWall(each, left)} ${right > left + 1 ? "… " : ""}${fromWall(each, right)}`);
  const role = side => link.head === null ? "" : link.head === side ? ": the head" : ": the dependent";
  const facts = ["link type", link.relation, link.longest && `at most ${counted(link.longest, "token")} long`];
  return [
    title(name, facts.filter(Boolean).join(" · ")),
    columns(section(`On the left${role(LEFT)}`, classTable(link.ends[LEFT])), section(`On the right${role(RIGHT)}`, classTable(link.ends[RIGHT]))),
    section("Examples", chips(commonest(pairs).slice(0, 12).map(([pair]) => make("span", {className: "chip"}, pair))), exampleList({linkFits: its => its === number}), note(data.source)),
  ];
}

function searchView(text) {
  const key = fold(text), starts = name => fold(name).startsWith(key), words = [];
  for (const [word, senses] of sensesByWord()) if (word !== key && word.startsWith(key)) words.push([senses[0].word, sum(senses.map(sense => sense.count))]);
  const others = [
    ["Classes", "class", classes.filter(each => starts(each.name) || fold(each.tag) === key).map(each => each.name)],
    ["Link types", "link", usedLinks.filter(each => starts(each.name) || fold(each.relation) === key).map(each => each.name)],
    ["Longer words", "word", commonest(words).map(([word]) => word)],
  ].filter(([, , names]) => names.length).map(([heading, view, names]) =>
    [make("dt", {}, heading), make("dd", {}, showSome(make("div", {className: "chips"}), names, name => chip(view, name), 12))]);
  return wordView(text, others.length > 0 && make("dl", {}, others));
}

const search = one("input");
function showView() {
  const [, view, encoded] = location.hash.match(/^#?([^/]*)\/?(.*)/), name = decodeURIComponent(encoded);
  const show = {links: linksView, word: wordView, class: classView, link: linkView, search: searchView}[view] ?? classesView;
  if (document.activeElement !== search) search.value = view === "search" ? name : "";
  one("#view").replaceChildren(make("div", {}, show(name)));
  document.title = [name, NAME].filter(Boolean).join(" · ");
  scrollTo(0, 0);
}
search.form.onsubmit = event => event.preventDefault();
search.oninput = () => {  // a search is one step of the history, however many letters it has
  const text = search.value.trim(), step = location.hash.startsWith("#search") ? "replaceState" : "pushState";
  history[step](null, "", text ? address("search", text) : "#");
  showView();
};
addEventListener("hashchange", showView);
showView();
