// The pages of `sweep` and `scale`. Points count from 0, and the last axis changes fastest.

const MOST_LINES = 8;
const HEAT = { rowLabels: 96, figureWidth: 46, letter: 7.5 };

function readAxes(answer) {
  let stride = answer.points;
  return answer.axes.map((axis) => {
    stride /= axis.values.length;
    const values = axis.values.map((value, index) => value && { ...value, index }).filter(Boolean);
    const numeric =
      axis.keys.length === 1 && values.every((value) => known(value.rank) && /^\d/.test(value.label));
    return {
      title: answer.study === "sweep" ? axis.keys.join(", ") : "GPUs",
      stride,
      numeric,
      length: axis.values.length,
      values: numeric ? values.sort((a, b) => a.rank - b.rank) : values,
    };
  });
}

const ROW_AT = new Map(ROWS.map((row) => [row.point, row]));
const indexOn = (axis, point) => Math.floor(point / axis.stride) % axis.length;
const movedTo = (point, axis, index) => point + (index - indexOn(axis, point)) * axis.stride;
const rowsAlong = (axis, point) => axis.values.map((value) => ROW_AT.get(movedTo(point, axis, value.index)));

const rowTooltip = (row, text) => row && (() => [row.label, text, row.reason ?? row.plan]);

function measurePoints(measure, rows, withRange) {
  return rows.map((row) => {
    const { value, low, high, full } = measured(measure, row);
    return { value, ...(withRange && { low, high }), tooltip: rowTooltip(row, full) };
  });
}

// `allLines` is a list of {label, rows}.
function measureLines(id, x, allLines, { log = false, extra = [] } = {}) {
  const lines = spread(allLines, MOST_LINES);
  const measure = MEASURES[id],
    rows = lines.flatMap((line) => line.rows),
    single = lines.length === 1;
  const series = lines.map((line, i) => ({
    label: line.label,
    colour: single ? SERIES : rampColour(0.05 + (0.8 * i) / (lines.length - 1)),
    points: measurePoints(measure, line.rows, single),
  }));
  const caption =
    (single ? measure.caption : measure.caption.replace(RANGE_TEXT, "Point at a marker for its range.")) +
    (rows.some((row) => row && !isRated(row)) ? " A red × marks what does not fit or cannot run." : "") +
    (lines.length < allLines.length ? ` Shows ${lines.length} of ${allLines.length} lines.` : "");
  return (
    isKnownFor(measure, rows) &&
    section(
      id,
      measure.title,
      caption,
      lineChart(x, { ...unitOf(measure, rows), log }, [...extra, ...series]),
    )
  );
}

// Where the columns are too narrow for figures, there are only shades, and headings span several.
function heatTable(x, y, grid, cell, width) {
  const column = (width - HEAT.rowLabels) / x.values.length;
  const longestWord = largest(
    x.values.flatMap((value) => value.label.split(/[ -]/).map((word) => word.length)),
  );
  const span = x.numeric ? Math.ceil(((longestWord + 1) * HEAT.letter) / column) : 1;
  const headings = x.values
    .filter((_, i) => i % span === 0)
    .map((value, i) => {
      const columns = Math.min(span, x.values.length - i * span);
      return element(
        "th",
        { colspan: columns, class: span > 1 && "spanning" },
        columns === span && value.label,
      );
    });
  return element(
    "table",
    { class: "heat", style: `--columns:${x.values.length}` },
    element("thead", {}, element("tr", {}, element("th"), headings)),
    element(
      "tbody",
      {},
      grid.map((rows, i) =>
        element(
          "tr",
          {},
          element("th", {}, y.values[i].label),
          rows.map((row) => cell(row, column >= HEAT.figureWidth)),
        ),
      ),
    ),
  );
}

function heatMap(id, x, y, point) {
  const measure = MEASURES[id],
    grid = y.values.map((value) => rowsAlong(x, movedTo(point, y, value.index)));
  const values = grid
    .flat()
    .map((row) => measured(measure, row).value)
    .filter(known);
  if (values.length === 0) return null;
  const [least, most] = [Math.min(...values), largest(values)];
  const [best, worst] = measure.higherIsBetter ? [most, least] : [least, most];
  // Shades follow the ratio to the best, over at least a fifth, so that a trifle does not look like a cliff.
  const span = Math.max(0.2, Math.log(most / least));
  const merit = (value) => (value === best ? 1 : 1 - Math.abs(Math.log(value / best)) / span || 0);
  const colour = (value) => `hsl(220 42% ${(94 - 66 * merit(value)).toFixed(1)}%)`;
  const cell = (row, hasRoom) => {
    const { value, full } = measured(measure, row);
    const style = `background:${colour(value)};color:${merit(value) > 0.55 ? "#fff" : "#111"}`;
    const node = known(value)
      ? element("td", { class: value === best && "best", style }, hasRoom && measure.brief(value))
      : element("td", { class: "absent" }, hasRoom ? full : "×");
    return row ? withTooltip(node, rowTooltip(row, full)) : node;
  };
  const holder = element("div");
  const ends = Object.entries({ worst, best }).map(([name, value]) => ({
    label: `${name}: ${measure.text(value)}`,
    colour: colour(value),
  }));
  const node = section(
    `${id}-map`,
    `${measure.title}, for each pair`,
    `In ${measure.unit().name}; darker is better. Across: ${x.title}. Down: ${y.title}.`,
    onWidth(holder, (width) => refill(holder, heatTable(x, y, grid, cell, width))),
    legend(ends),
  );
  return x.values.length > 6 ? wide(node) : node;
}

// Along `x`, with a line for each value of `y` if there is one. Other axes keep their values at `point`.
function sweepCharts(x, y, point) {
  const lines = (y?.values ?? [null]).map((value) => ({
    label: value?.phrase,
    rows: rowsAlong(x, value ? movedTo(point, y, value.index) : point),
  }));
  const all = lines.flatMap((line) => line.rows).filter(Boolean);
  const phrase = (axis, row) => axis.values.find((value) => value.index === indexOn(axis, row.point)).phrase;
  const label = (row) =>
    [x, y]
      .filter(Boolean)
      .map((axis) => phrase(axis, row))
      .join(", ");
  const asBars = !x.numeric || (x.values.length <= 2 && all.length <= MOST_BARS) || x.values.length < 2;
  const chart = (id) =>
    !asBars ? measureLines(id, x, lines) : (!y || all.length <= MOST_BARS) && measureBars(id, all, label);
  return [
    chart("rate"),
    chart("cost"),
    y && [heatMap("rate", x, y, point), heatMap("cost", x, y, point)],
    evidence(all.length <= MOST_BARS ? all : rowsAlong(x, point), label),
  ];
}

// With more than two axes, the reader chooses which two to draw and where to hold the others.
function sweepExplorer(axes) {
  const holder = element("div", { class: "group" });
  const varying = axes
    .filter((axis) => axis.values.length > 1)
    .sort((a, b) => b.numeric - a.numeric || b.values.length - a.values.length);
  const draw = (x, y, point) => {
    const names = varying.map((axis, i) => [i, axis.title]);
    const held = varying
      .filter((axis) => axis !== x && axis !== y)
      .map((axis) =>
        choice(
          `${axis.title} held at`,
          axis.values.map((value) => [value.index, value.label]),
          indexOn(axis, point),
          (index) => draw(x, y, movedTo(point, axis, index)),
        ),
      );
    const controls =
      held.length > 0 &&
      wide(
        section(
          "choices",
          null,
          null,
          element(
            "div",
            { class: "controls" },
            choice("Along", names, varying.indexOf(x), (i) =>
              draw(varying[i], varying[i] === y ? x : y, point),
            ),
            choice("for each", names, varying.indexOf(y), (i) =>
              draw(varying[i] === x ? y : x, varying[i], point),
            ),
            held,
          ),
        ),
      );
    refill(holder, controls, sweepCharts(x, y, point));
  };
  draw(varying[0] ?? axes[0], varying[1], PAGE.focus);
  return holder;
}

function sweepTable(answer, columns) {
  const note = answer.interrupted
    ? `The sweep was interrupted: the page has ${countText(ROWS.length)} of its ${countText(answer.points)} points.`
    : ROWS.length < answer.points &&
      `This sweep was thinned: the page has ${countText(ROWS.length)} of its ${countText(answer.points)} points, ` +
        "evenly spaced through the fastest. The verdict draws on them all, and --csv lists them all.";
  return [
    note && wide(element("section", { class: "thinned" }, note)),
    resultsTable("Point by point", columns, (row) => row.point === PAGE.focus && row.fits),
  ];
}

function sweepSections(answer) {
  const { label, rate, step, time, cost, memory, plan } = COLUMNS;
  const [note, points] = sweepTable(answer, [label, rate, step, time, cost, memory, plan]);
  return [note, sweepExplorer(readAxes(answer)), points, impossibleSection()];
}

function scaleSections(answer) {
  const [x] = readAxes(answer),
    rows = rowsAlong(x, 0),
    lines = [{ label: "predicted", rows }];
  const efficiency = (row) => (isRated(row) ? row.relative_efficiency : null);
  const log = suitsLogScale(x.values.map((value) => value.rank));
  const ideal = {
    label: "perfect scaling",
    colour: "#888",
    dashed: true,
    points: rows.map((row) => ({ value: known(efficiency(row)) ? rateOf(row) / efficiency(row) : null })),
  };
  const shares = {
    colour: SERIES,
    points: rows.map((row) => ({
      value: efficiency(row),
      tooltip: rowTooltip(row, isRated(row) ? percent(efficiency(row)) : absence(row)),
    })),
  };
  const batches =
    answer.study === "weak-scaling" ? "The batch grows with the GPUs." : "The GPUs share one batch.";
  const { label, rate, step, time, cost, memory, plan } = COLUMNS;
  const [note, points] = sweepTable(answer, [
    label,
    rate,
    ratedColumn("speed-up", (row) => `${figures(row.speedup)}×`),
    ratedColumn("efficiency", (row) => (row.paced ? "–" : percent(row.relative_efficiency))),
    step,
    time,
    cost,
    memory,
    plan,
  ]);
  return [
    note,
    measureLines("rate", x, lines, { log, extra: [ideal] }),
    DONE.length > 0 &&
      section(
        "efficiency",
        "Efficiency",
        `What each GPU delivers, against the smallest count that runs. ${batches}`,
        lineChart(x, shareUnit("efficiency (%)"), [shares]),
      ),
    measureLines("time", x, lines, { log }),
    measureLines("cost", x, lines),
    evidence(rows, ownLabel),
    points,
    impossibleSection(),
  ];
}
