// Charts and tables of results, each shaped like the JSON of `run`.

const ROWS = PAGE.answer.results ?? [PAGE.answer];
const isDone = (row) => known(row?.step_time_s);
const DONE = ROWS.filter(isDone);
const ANY_FITS = DONE.some((row) => row.fits);
// Beside a row that fits, one that does not gets no speed or cost, which would look like an offer.
const isRated = (row) => isDone(row) && (row.fits || !ANY_FITS);
const absence = (row) =>
  isDone(row) ? "does not fit" : row?.status === "impossible" ? "impossible" : "not run";
const IF_FITTED = ANY_FITS ? "" : ", if it fitted";

const STEP_NOUN = DONE[0]?.step_noun ?? "step";
const IN_TOKENS = DONE.every((row) => known(row.tokens_per_s));
const JOB_UNITS = distinct(DONE.map((row) => row.job.unit));
const RATE_UNIT = `${IN_TOKENS ? "tokens" : JOB_UNITS.length === 1 ? JOB_UNITS[0] : "samples"}/s`;
const rateOf = (row) => (IN_TOKENS ? row.tokens_per_s : row.samples_per_s);

const BASES = {
  "on-demand": { label: "rented on demand", field: "on_demand_usd" },
  reserved: { label: "rented, reserved", field: "reserved_usd" },
  spot: { label: "rented at spot prices", field: "spot_usd" },
  owned: { label: "as a share of owning", field: "owned_usd" },
  purchase: { label: "to buy and run", field: "purchase_usd" },
};

function sharedBy(describe, otherwise) {
  const texts = distinct(DONE.map(describe));
  return texts.length === 1 ? texts[0] : otherwise;
}

const WORK_TEXT = sharedBy((row) => `${amountText(row.job.amount)} ${row.job.unit}`, "each row's own job");
const BASIS_TEXT = sharedBy((row) => BASES[row.cost.basis].label, "each on its own basis");
const RANGE_TEXT = `The range is meant to hold the real figure ${percent(DONE[0]?.range.coverage)} of the time.`;

// Each gives a row's [value, low, high].
const MEASURES = {
  rate: {
    title: `Throughput${IF_FITTED}`,
    caption: `Higher is better. ${RANGE_TEXT}`,
    higherIsBetter: true,
    of: (row) =>
      [row.step_time_s, row.range.step_time_high_s, row.range.step_time_low_s].map(
        (time) => (rateOf(row) * row.step_time_s) / time,
      ),
    unit: () => ({ name: RATE_UNIT, size: 1 }),
    text: (value) => `${figures(value)} ${RATE_UNIT}`,
    brief: amountText,
    range: (low, high) => `${figures(low, 2)}–${figures(high, 2)}`,
  },
  time: {
    title: `Time for ${WORK_TEXT}${IF_FITTED}`,
    caption: "Lower is better.",
    of: (row) => [row.job.time_s, row.range.time_low_s, row.range.time_high_s],
    unit: (most) => timeAxis("time", most),
    text: timeText,
    range: (low, high, value) => {
      const { size } = unitFor(TIME_UNITS, value);
      return `${figures(low / size, 2)}–${figures(high / size, 2)}`;
    },
  },
  cost: {
    title: `Cost of ${WORK_TEXT}${IF_FITTED}`,
    caption: `${capitalised(BASIS_TEXT)}. Lower is better.`,
    of: (row) => [row.cost.job_usd, row.range.cost_low_usd, row.range.cost_high_usd],
    unit: () => ({ name: PER_USD === 1 ? "US dollars" : CURRENCY.currency, size: 1 / PER_USD }),
    text: moneyText,
    brief: moneyText,
    range: (low, high) => `${moneyText(low, 2)}–${moneyText(high, 2)}`,
  },
};

function measured(measure, row) {
  const [value, low, high] = isRated(row) ? measure.of(row) : [];
  const text = isRated(row) ? measure.text(value) : absence(row);
  // The price of a machine hardly depends on its speed, and has no range to speak of.
  if (!(high > 1.01 * low)) return { value, text, full: text };
  const range = measure.range(low, high, value);
  return { value, low, high, text, range, full: `${text} (${range})` };
}

const unitOf = (measure, rows) => measure.unit(largest(rows.map((row) => measured(measure, row).value)));
const isKnownFor = (measure, rows) => rows.some((row) => known(measured(measure, row).value));
const ownLabel = (row) => row.label ?? row.cluster;
// For a sentence, which the colon in a workload's label would break.
const rowPhrase = ({ varied, label }) => (varied?.workload ? `${varied.workload} on ${varied.offer}` : label);

function measureBars(id, rows, label = ownLabel, limit = null) {
  const measure = MEASURES[id];
  const bars = rows.map((row) => {
    const { value, low, high, full } = measured(measure, row);
    return { ...plainBar(label(row), value, full, PALE_SERIES), low, high, limit, bad: !isRated(row) };
  });
  const caption =
    measure.caption + (known(limit) ? ` The red line is the limit, ${measure.text(limit)}.` : "");
  return isKnownFor(measure, rows)
    ? section(id, measure.title, caption, barChart(bars, unitOf(measure, rows)))
    : null;
}

const ACCOUNTS = PAGE.work.filter((work) => !work.phase);
const LEAST_SHARE = 0.0005;
const shareOf = (row, account) => row.breakdown_s[account.name] / row.step_time_s;
const accountsOf = (rows) =>
  ACCOUNTS.filter((account) => rows.some((row) => shareOf(row, account) >= LEAST_SHARE));
const accountText = (row, account) =>
  `${timeText(row.breakdown_s[account.name])}, ${percent(shareOf(row, account), 1)}`;

// In shares when steps differ too much in length for the short ones to show.
function breakdownBars(rows, label = ownLabel) {
  const rated = rows.filter(isRated),
    accounts = accountsOf(rated),
    times = rated.map((row) => row.step_time_s);
  const inShares = largest(times) > 5 * Math.min(...times);
  const bars = rated.map((row) => ({
    label: label(row),
    text: timeText(row.step_time_s),
    parts: accounts.map((account) => ({
      value: inShares ? shareOf(row, account) : row.breakdown_s[account.name],
      colour: account.colour,
      tooltip: `${account.label}: ${accountText(row, account)}`,
    })),
  }));
  const unit = inShares ? shareUnit("% of a step") : timeAxis("time of a step", largest(times));
  return (
    rated.length > 0 &&
    section(
      "breakdown",
      `Where a ${STEP_NOUN} goes${IF_FITTED}`,
      BREAKDOWN_CAPTION,
      barChart(bars, unit),
      legend(accounts),
    )
  );
}

const BREAKDOWN_CAPTION = "On the average GPU. Traffic counts only while computing waits for it.";
const GIB_UNIT = { name: "memory (GiB)", size: GIB };
const OVERHEAD_COLOURS = { allocator_cache: "#C9CDD4", runtime: "#8A8F98" };

function memoryParts(row) {
  // Only the cache that the allocator cannot give back is in real use.
  const { parts_bytes: all, total_bytes: total, used_bytes: used } = row.memory;
  const parts = Object.entries({ ...all, allocator_cache: all.allocator_cache - (total - used) }),
    last = parts.length - Object.keys(OVERHEAD_COLOURS).length - 1;
  return parts.map(([name, value], i) => ({
    label: spaced(name),
    value,
    colour: OVERHEAD_COLOURS[name] ?? rampColour(i / last),
    tooltip: `${spaced(name)}: ${memoryText(value)}`,
  }));
}

const inGib = (bytes) => figures(bytes / GIB, bytes < 999.5 * GIB ? 3 : 4);
const gibText = (used, capacity) => `${inGib(used)} of ${inGib(capacity)} GiB`;
const lacksHostMemory = ({ memory }) => memory.host_bytes > memory.host_capacity_bytes;
const hostMemoryText = ({ memory }) =>
  `${gibText(memory.host_bytes, memory.host_capacity_bytes)} of host memory`;
const memoryUse = (row) =>
  lacksHostMemory(row)
    ? hostMemoryText(row)
    : gibText(row.memory.used_bytes, row.memory.capacity_bytes) + (row.fits && row.memory.tight ? ", tight" : "");
const memoryBar = (row, label) => ({
  label,
  text: memoryUse(row),
  parts: memoryParts(row),
  limit: row.memory.capacity_bytes,
  bad: !row.fits,
});
const MEMORY_CAPTION = "On the fullest GPU, at its peak. The red line is what the GPU has.";

function memoryBars(rows, label = ownLabel) {
  const bars = rows.filter(isDone).map((row) => memoryBar(row, label(row)));
  return (
    bars.length > 0 &&
    section(
      "memory",
      "Memory",
      MEMORY_CAPTION,
      barChart(bars, GIB_UNIT),
      legend(bars[0].parts.filter((_, i) => bars.some((bar) => bar.parts[i].value > 0))),
    )
  );
}

const MOST_BARS = 12;

// At most `most` of them, evenly spread, with both ends.
const spread = (items, most) =>
  items.length <= most
    ? items
    : Array.from({ length: most }, (_, i) => items[Math.round((i * (items.length - 1)) / (most - 1))]);

// The breakdown and the memory of the rows, or of an even sample of them.
function evidence(rows, label) {
  const done = rows.filter(isDone),
    shown = spread(done, MOST_BARS);
  const sections = [breakdownBars(shown, label), memoryBars(shown, label)].filter(Boolean);
  for (const node of shown.length < done.length ? sections : []) {
    node.querySelector(".caption").append(` Shows ${shown.length} of ${done.length} points.`);
  }
  return sections;
}

const ratedColumn = (heading, cell) => ({ heading, cell: (row) => (isRated(row) ? cell(row) : "–") });
const measureColumn = (heading, measure, text = measure.text) =>
  ratedColumn(heading, (row) => {
    const { value, range } = measured(measure, row);
    return [text(value), range && element("small", {}, range)];
  });

const COLUMNS = {
  label: { heading: "", words: true, cell: ownLabel },
  rate: measureColumn(RATE_UNIT, MEASURES.rate, figures),
  time: measureColumn("time", MEASURES.time),
  cost: measureColumn("cost", MEASURES.cost),
  price: ratedColumn("price", (row) => moneyText(row.cost.price_usd)),
  step: ratedColumn(STEP_NOUN, (row) => timeText(row.step_time_s)),
  power: ratedColumn("power", (row) => metricText(row.power.mean_w, "W")),
  scaling: ratedColumn("scaling", (row) => (row.paced ? "–" : percent(row.scaling_efficiency))),
  memory: {
    heading: "memory",
    cell: (row) => (isDone(row) ? element("span", { class: !row.fits && "bad" }, memoryUse(row)) : "–"),
  },
  plan: {
    heading: "plan",
    words: true,
    cell: (row) =>
      isRated(row)
        ? [
            row.plan + (row.search?.unfinished ? " (search unfinished)" : ""),
            row.shortfall && element("span", { class: "bad" }, `; ${row.shortfall}`),
          ]
        : element("span", { class: "bad" }, absence(row)),
  },
};

// A kind of job has figures of its own, such as a service's latencies. They stand before the memory.
function withOwnFigures(columns) {
  const headings = distinct(DONE.flatMap((row) => Object.keys(row.figure_texts ?? {})));
  const own = headings.map((heading) => ratedColumn(heading, (row) => row.figure_texts[heading] ?? "–"));
  return columns.flatMap((column) => (column === COLUMNS.memory ? [...own, column] : [column]));
}

function resultsTable(title, columns, isBest) {
  const caption =
    DONE.length > 0 &&
    `Time and cost are for ${WORK_TEXT}, ${BASIS_TEXT}${IF_FITTED}. Ranges are in small type.`;
  return wide(section("results", title, caption, table(withOwnFigures(columns), ROWS, isBest)));
}

// Each reason once, with the rows that share it.
function impossibleSection() {
  const labels = new Map();
  for (const row of ROWS.filter((each) => each.reason))
    labels.set(row.reason, [...(labels.get(row.reason) ?? []), rowPhrase(row)]);
  const named = (list) =>
    list.slice(0, 3).join("; ") + (list.length > 3 ? ` and ${list.length - 3} more` : "");
  return listSection(
    "impossible",
    "Impossible",
    [...labels].map(([reason, list]) => `${named(list)}: ${reason}`),
  );
}
