// Numbers as text, the same in every locale. An unknown number is null.

const GIB = 2 ** 30;
const known = Number.isFinite;

const numberFormats = {};
function figures(value, digits = 3) {
  numberFormats[digits] ??= new Intl.NumberFormat("en-US", { maximumSignificantDigits: digits });
  return known(value) ? numberFormats[digits].format(value) : "unknown";
}

const countText = (count) => figures(count, 15);
const counted = (count, noun) => `${countText(count)} ${noun}${count === 1 ? "" : "s"}`;
const percent = (share, decimals = 0) => (known(share) ? `${(100 * share).toFixed(decimals)}%` : "unknown");
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const spaced = (name) => name.replaceAll("_", " ");

// A unit is {name, size}. Each list is [name, size, the least value to give in it], the largest first.
const TIME_UNITS = [
  ["days", 86400, 2 * 86400],
  ["hours", 3600, 2 * 3600],
  ["minutes", 60, 120],
  ["s", 1, 1],
  ["ms", 1e-3, 1e-3],
  ["µs", 1e-6, 0],
];
const MEMORY_UNITS = [
  ["GiB", GIB, GIB],
  ["MiB", 2 ** 20, 2 ** 20],
  ["KiB", 1024, 1024],
  ["B", 1, 0],
];
const PREFIXES = [
  ["P", 1e15, 1e15],
  ["T", 1e12, 1e12],
  ["G", 1e9, 1e9],
  ["M", 1e6, 1e6],
  ["k", 1e3, 1e3],
  ["", 1, 0],
];
const AMOUNTS = [
  ["T", 1e12, 1e12],
  ["B", 1e9, 1e9],
  ["M", 1e6, 1e6],
  ["k", 1e3, 1e4],
  ["", 1, 0],
];

// A value that would round up to the next unit takes that unit.
function unitFor(units, value, digits = 3) {
  const [name, size] = units.find((unit) => value >= unit[2] * (1 - 0.5 / 10 ** digits)) ?? units.at(-1);
  return { name, size };
}

function inUnits(units, value, gap = " ", digits = 3) {
  const unit = unitFor(units, value, digits);
  return known(value) ? figures(value / unit.size, digits) + gap + unit.name : "unknown";
}

function timeAxis(title, longest) {
  const { name, size } = unitFor(TIME_UNITS, longest);
  return { name: `${title} (${name})`, size };
}

const timeText = (seconds) => inUnits(TIME_UNITS, seconds);
const memoryText = (bytes) => inUnits(MEMORY_UNITS, bytes);
const amountText = (value, digits = 3) => inUnits(AMOUNTS, value, "", digits);
const metricText = (value, unit) => (known(value) ? inUnits(PREFIXES, value) + unit : "unknown");

// The JSON's money is in dollars; the page shows the currency of the user's quotes.
const CURRENCY = (PAGE.answer.results ?? [PAGE.answer]).find((row) => row?.cost)?.cost ?? {};
const PER_USD = CURRENCY.exchange_rate ?? 1;
const MONEY_SIGN =
  { USD: "$", EUR: "€", GBP: "£", INR: "₹", JPY: "¥" }[CURRENCY.currency ?? "USD"] ?? `${CURRENCY.currency} `;

function moneyText(usd, digits = 3) {
  if (!known(usd)) return "unknown";
  const amount = usd * PER_USD;
  if (amount >= 999500) return MONEY_SIGN + amountText(amount, digits);
  const inCents = amount >= 0.1 && amount < 10 ** (digits - 1) - 0.005;
  return MONEY_SIGN + (inCents ? amount.toFixed(2) : figures(amount, digits));
}

// A step of 1, 2 or 5 times a power of ten that cuts `span` into at most `most` parts.
function roundStep(span, most) {
  const power = 10 ** Math.floor(Math.log10(span / most));
  return power * [1, 2, 5, 10].find((factor) => span / (factor * power) <= most + 1e-9);
}

// Round values from 0 to `top`, or just past it.
function ticksTo(top, most = 5) {
  const step = roundStep(top > 0 ? top : 1, most);
  return Array.from({ length: Math.max(1, Math.ceil(top / step - 1e-9)) + 1 }, (_, i) => i * step);
}

// Labels for rising ticks, all in one style.
function tickLabels(ticks) {
  const unit = unitFor(AMOUNTS, ticks.at(-1));
  return ticks.map((tick) => (tick ? figures(tick / unit.size, 6) + unit.name : "0"));
}

const largest = (values) => values.reduce((most, value) => (known(value) ? Math.max(most, value) : most), 0);
const distinct = (values) => [...new Set(values)];
