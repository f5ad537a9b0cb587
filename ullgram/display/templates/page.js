"use strict";
const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const data = JSON.parse(one("#data").textContent);
const commas = number => number.toLocaleString("en");
const counted = (number, noun, plural = noun + "s") => `${commas(number)} ${number === 1 ? noun : plural}`;
const fold = text => text.normalize("NFC").toLowerCase().replace(/[‘’ʼ]/g, "'");

// Children that are strings become text, never markup.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat(Infinity).filter(child => child || child === 0));
  return element;
}

// Shrinks a wide drawing a little, and turns a wider one upright.
const LEAST_SCALE = 0.8, PAPER_PIXELS = 670;
function fitDrawings() {
  const drawings = all(".linkages");
  for (const each of drawings) each.parentNode.classList.remove("upright"), each.style.zoom = "";
  const scales = drawings.map(each => each.parentNode.clientWidth / (each.offsetWidth + 4));
  drawings.forEach((each, n) => {
    if (scales[n] < LEAST_SCALE) each.parentNode.classList.add("upright");
    else if (scales[n] < 1) each.style.zoom = scales[n];
  });
}
let fittedWidth = innerWidth;
addEventListener("resize", () => { if (fittedWidth !== innerWidth) fittedWidth = innerWidth, fitDrawings(); });

// Draws a few items at a time, with a button for more.
function showSome(container, items, draw, step) {
  let shown = 0;
  const more = make("button", {type: "button"});
  more.onclick = () => {
    more.before(...items.slice(shown, shown += step).map(draw));
    more.textContent = `Show more (${commas(items.length - shown)} left)`;
    more.hidden = shown >= items.length;
    fitDrawings();
  };
  container.replaceChildren(more);
  more.onclick();
  return container;
}

function sortBy(heading) {
  const numeric = heading.classList.contains("number");
  const order = heading.getAttribute("aria-sort");
  const descending = order ? order === "ascending" : numeric;
  for (const other of heading.parentNode.children) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
  const body = heading.closest("table").tBodies[0];
  const cell = row => row.cells[heading.cellIndex];
  const number = row => cell(row).dataset.value === "" ? -Number.MAX_VALUE : +cell(row).dataset.value;
  const compare = numeric
    ? (a, b) => number(a) - number(b)
    : (a, b) => cell(a).textContent.localeCompare(cell(b).textContent, "en", {numeric: true});
  body.append(...[...body.rows].sort((a, b) => descending ? compare(b, a) : compare(a, b)));
}

function savePlot(figure) {
  const copy = one("svg", figure).cloneNode(true);
  for (const link of all("a", copy)) link.replaceWith(...link.childNodes);
  const file = new Blob([new XMLSerializer().serializeToString(copy)], {type: "image/svg+xml"});
  make("a", {href: URL.createObjectURL(file), download: `${figure.dataset.name}.svg`}).click();
}

addEventListener("click", ({target}) => {
  if (target.matches("th button")) sortBy(target.parentNode);
  if (target.matches("figure button")) savePlot(target.closest("figure"));
});

// On paper nothing opens or scrolls, so all but the longest tables open, and shrink to the width.
const PRINTED_ROWS = 100;
let closed = [];
addEventListener("beforeprint", () => {
  closed = all("details:not([open])").filter(each => all("tbody tr", each).length <= PRINTED_ROWS);
  for (const each of closed) each.open = true;
  const wide = all(".scroll > *");
  for (const each of wide) each.style.zoom = "", each.style.width = "min-content";
  const scales = wide.map(each => Math.min(1, PAPER_PIXELS / each.offsetWidth));
  wide.forEach((each, n) => { each.style.width = ""; each.style.setProperty("--on-paper", scales[n]); });
});
addEventListener("afterprint", () => {
  for (const each of closed) each.open = false;
  fitDrawings();
});
