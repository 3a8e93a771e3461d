// Horizontal bars over one axis, in plain HTML so that they suit any width.
//
// A bar is {label, text, parts: [{value, colour, tooltip}], low, high, limit, bad}: the parts are stacked,
// `low` and `high` draw a range, and `limit` a red line. `unit` is {name, size}.

function barChart(bars, unit) {
  const total = (bar) => bar.parts.reduce((sum, part) => sum + part.value, 0);
  const ticks = ticksTo(
    (largest(bars.flatMap((bar) => [total(bar), bar.high, bar.limit])) / unit.size) * (1 - 1e-6),
    6,
  );
  const place = (value) => `${((100 * value) / unit.size / ticks.at(-1)).toFixed(3)}%`;
  const partOf = (bar, part) =>
    withTooltip(
      element("div", { class: "part", style: `width:${place(part.value)};background:${part.colour}` }),
      () => [bar.label, part.tooltip ?? bar.text],
    );
  const lineOf = (bar) =>
    element(
      "div",
      { class: "bar" },
      element("div", { class: "label" }, bar.label),
      element(
        "div",
        { class: "track" },
        bar.parts.filter((part) => part.value > 0).map((part) => partOf(bar, part)),
        known(bar.low) &&
          element("div", {
            class: "whisker",
            style: `left:${place(bar.low)};width:${place(bar.high - bar.low)}`,
          }),
        known(bar.limit) && element("div", { class: "limit", style: `left:${place(bar.limit)}` }),
      ),
      element("div", { class: bar.bad ? "value bad" : "value" }, bar.text),
    );
  const labels = tickLabels(ticks).map((label, i) =>
    element("span", { style: `left:${place(ticks[i] * unit.size)}` }, label),
  );
  return element(
    "div",
    { class: "bars", style: `--tick:${100 / (ticks.length - 1)}%` },
    bars.map(lineOf),
    element("div", { class: "axis" }, labels, unit.name),
  );
}

const plainBar = (label, value, text, colour = SERIES) => ({
  label,
  text,
  parts: known(value) ? [{ value, colour }] : [],
});

const shareUnit = (name) => ({ name, size: 0.01 });
