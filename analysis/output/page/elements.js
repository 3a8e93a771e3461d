// The parts that every page is made of. Text only ever enters as a text node, so no name can become markup.

// As on the terminal, a control character shows as "?".
const printable = (text) => String(text).replace(/(?!\n)\p{Cc}/gu, "?");

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value !== undefined) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity).filter(Boolean)) {
    node.append(child instanceof Node ? child : printable(child));
  }
  return node;
}

const element = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);
const shape = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const refill = (node, ...children) => (node.replaceChildren(), fill(node, {}, children));

function section(id, title, caption, ...content) {
  return element(
    "section",
    { id },
    title && element("h2", {}, title),
    caption && element("p", { class: "caption" }, caption),
    content,
  );
}

function wide(node) {
  node?.classList.add("wide");
  return node;
}

function listSection(id, title, sentences) {
  const items = sentences.map((sentence) => element("li", {}, sentence));
  return items.length ? wide(section(id, title, null, element("ul", {}, items))) : null;
}

const swatch = (colour) => element("span", { class: "swatch", style: `background:${colour}` });
const legend = (entries) =>
  element(
    "ul",
    { class: "legend" },
    entries.map(({ label, colour, dashed }) =>
      element("li", {}, dashed ? element("span", { class: "swatch dashed" }) : swatch(colour), label),
    ),
  );

const MOST_ROWS_UNSCROLLED = 24;

// Each column is {heading, cell(row), words}; `words` marks text, which wraps.
function table(columns, rows, isBest = () => false) {
  const style = (column) => ({ class: column.words && "words" });
  const line = (row) =>
    element(
      "tr",
      { class: isBest(row) && "best" },
      columns.map((column) => element("td", style(column), column.cell(row))),
    );
  return element(
    "div",
    { class: rows.length > MOST_ROWS_UNSCROLLED ? "scroll long" : "scroll" },
    element(
      "table",
      {},
      element(
        "thead",
        {},
        element(
          "tr",
          {},
          columns.map((column) => element("th", style(column), column.heading)),
        ),
      ),
      element("tbody", {}, rows.map(line)),
    ),
  );
}

// `options` are [value, label] pairs, and the values are whole numbers.
function choice(label, options, chosen, change) {
  return element(
    "label",
    {},
    `${label} `,
    element(
      "select",
      { onchange: (event) => change(+event.target.value) },
      options.map(([value, text]) => element("option", { value, selected: value === chosen }, text)),
    ),
  );
}

const tooltip = document.getElementById("tooltip");

function hideTooltip() {
  tooltip.hidden = true;
}

function showTooltip(event, lines) {
  refill(
    tooltip,
    lines.filter(Boolean).map((line) => element("div", {}, line)),
  );
  tooltip.hidden = false;
  const { width, height } = tooltip.getBoundingClientRect();
  const below = event.clientY + 16 + height < innerHeight;
  const right = document.documentElement.clientWidth - width - 4;
  tooltip.style.left = `${Math.max(4, Math.min(event.clientX + 14, right))}px`;
  tooltip.style.top = `${Math.max(4, below ? event.clientY + 16 : event.clientY - 12 - height)}px`;
}

// A finger leaves as soon as it lifts, so its tooltip stays until the next touch.
const hideUnlessTouched = (event) => event.pointerType === "touch" || hideTooltip();

function withTooltip(node, lines) {
  const show = (event) => showTooltip(event, lines());
  return fill(node, { onpointermove: show, onpointerdown: show, onpointerleave: hideUnlessTouched }, []);
}

addEventListener("pointerdown", hideTooltip, true);
addEventListener("scroll", hideTooltip, true);

// Calls `draw` with the node's width, now and whenever that changes.
function onWidth(node, draw) {
  let drawn = 0;
  new ResizeObserver(() => {
    const width = node.clientWidth;
    if (width > 0 && width !== drawn) requestAnimationFrame(() => draw(width));
    drawn = width;
  }).observe(node);
  return node;
}

// For what is not a kind of work: from dark to light, so that the order shows without hue.
function rampColour(share) {
  const stops = [
    [68, 1, 84],
    [59, 82, 139],
    [33, 145, 140],
    [94, 201, 98],
    [253, 231, 37],
  ];
  const at = Math.min(Math.floor(share * (stops.length - 1)), stops.length - 2);
  const rest = share * (stops.length - 1) - at;
  return `rgb(${stops[at].map((from, i) => Math.round(from + rest * (stops[at + 1][i] - from)))})`;
}

const SERIES = "#31446B";
const PALE_SERIES = "#8FA3CC";
