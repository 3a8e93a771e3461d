// The page of `run`.

function keyFigures(run) {
  const tile = (name, figure, detail, bad) =>
    element(
      "div",
      {},
      element("dt", {}, name),
      element("dd", { class: bad ? "figure bad" : "figure" }, figure),
      element("dd", { class: "detail" }, detail),
    );
  const ranged = (measure, figure, unit) => {
    const { value, range } = measured(measure, run);
    return tile(measure.title, figure(value), range && `range ${range} ${unit}`);
  };
  const rate = (value) => [`${figures(value)} `, element("small", {}, RATE_UNIT)];
  const { power, model } = run;
  return wide(
    section(
      "figures",
      null,
      null,
      element(
        "dl",
        { class: "tiles" },
        ranged(MEASURES.rate, rate, ""),
        ranged(MEASURES.time, timeText, unitFor(TIME_UNITS, run.job.time_s).name),
        ranged(MEASURES.cost, moneyText, BASIS_TEXT),
        tile("Memory", memoryUse(run), run.fits ? "fits" : "does not fit", !run.fits),
        run.step_noun !== "step" &&
          known(run.cost.million_tokens_usd) &&
          tile(
            "A million tokens",
            moneyText(run.cost.million_tokens_usd),
            known(power.million_tokens_kwh) && `${figures(power.million_tokens_kwh)} kWh with cooling`,
          ),
        tile(
          `One ${run.step_noun}`,
          timeText(run.step_time_s),
          `${amountText(model.parameters)} parameters on ${counted(run.gpus, "GPU")}`,
        ),
        !run.paced &&
          tile(
            "Scaling efficiency",
            percent(run.scaling_efficiency),
            run.scaling_efficiency >= 1.005
              ? "of one GPU alone, which must do work that these share out"
              : "of a GPU's speed when alone",
          ),
        tile(
          "Arithmetic used (MFU)",
          percent(run.mfu, run.mfu < 0.01 ? 2 : 0),
          "of the dense peak, attention counted in full",
        ),
        tile(
          "Power",
          metricText(power.mean_w, "W"),
          known(power.energy_kwh) && `${figures(power.energy_kwh)} kWh with cooling`,
        ),
      ),
    ),
  );
}

function stepParts(run) {
  const bars = accountsOf([run]).map((account) =>
    plainBar(account.label, run.breakdown_s[account.name], accountText(run, account), account.colour),
  );
  return section(
    "breakdown",
    `Where a ${STEP_NOUN} goes${IF_FITTED}`,
    BREAKDOWN_CAPTION,
    barChart(bars, timeAxis("time", run.step_time_s)),
  );
}

function memoryByPart(run) {
  const parts = memoryParts(run).filter((part) => part.value >= LEAST_SHARE * run.memory.used_bytes);
  const whole = {
    ...memoryBar(run, "in all"),
    text: gibText(run.memory.used_bytes, run.memory.capacity_bytes),
  };
  const bars = [
    whole,
    ...parts.map((part) => plainBar(part.label, part.value, memoryText(part.value), part.colour)),
  ];
  const host = run.memory.host_bytes > 0 ? ` A node also needs ${hostMemoryText(run)}.` : "";
  return section("memory", "Memory", MEMORY_CAPTION + host, barChart(bars, GIB_UNIT));
}

function breakEvenText({ break_even_utilisation: share }) {
  return !known(share) ? "unknown" : share > 1 ? "never" : `above ${percent(share)} use`;
}

// Buying the machine for this one job would dwarf the others, so it is a bar only when it is the basis.
function costByBasis(run) {
  const { cost } = run,
    own = measured(MEASURES.cost, run);
  const bars = Object.entries(BASES)
    .filter(([name, { field }]) => known(cost[field]) && (name !== "purchase" || name === cost.basis))
    .map(([name, { label, field }]) =>
      name === cost.basis
        ? { ...plainBar(label, own.value, own.full, PALE_SERIES), low: own.low, high: own.high }
        : plainBar(label, cost[field], moneyText(cost[field]), PALE_SERIES),
    );
  const caption = [
    known(cost.rent_usd_per_h)
      ? `Rent is ${moneyText(cost.rent_usd_per_h)} an hour. `
      : `Rent: ${cost.rent_source}. `,
    known(cost.price_usd)
      ? `The machine costs ${moneyText(cost.price_usd)}. `
      : `Price: ${cost.price_source}. `,
    known(cost.break_even_utilisation) && `Owning beats renting: ${breakEvenText(cost)}.`,
  ];
  return section(
    "cost",
    MEASURES.cost.title,
    caption,
    bars.length > 0 && barChart(bars, MEASURES.cost.unit()),
  );
}

function shareBars(id, title, caption, shares, unit) {
  const bars = shares.map(([label, share]) => ({ ...plainBar(label, share, percent(share, 1)), high: 1 }));
  return bars.length > 0 && section(id, title, caption, barChart(bars, shareUnit(unit)));
}

function busySection({ gpu_utilisation: gpus, rl, busiest_links: links }) {
  const actors = !rl
    ? [["GPUs", gpus]]
    : [
        [`${counted(rl.acting_gpus, "GPU")} acting`, rl.acting_gpus > 0 ? rl.acting_gpu_utilisation : null],
        [`${counted(rl.learning_gpus, "GPU")} learning`, rl.learning_gpu_utilisation],
        [
          `${counted(rl.env_cores, "core")} stepping environments`,
          rl.env_cores > 0 ? rl.core_utilisation : null,
        ],
      ];
  const shares = [...actors, ...links.map((link) => [link.kind, link.utilisation])].filter(([, share]) =>
    known(share),
  );
  return shareBars(
    "busy",
    "How busy the hardware is",
    "Over a step. Of each kind of link, the busiest.",
    shares,
    "% of capacity",
  );
}

function failuresSection({ reliability, job }) {
  if (!reliability) return null;
  const caption =
    `A failure every ${timeText(reliability.job_mtbf_s)}; ` +
    `a checkpoint of ${timeText(reliability.checkpoint_write_s)} every ${timeText(reliability.checkpoint_interval_s)}.`;
  const losses = ["checkpoints", "repeated_work", "restarts"].map((name) => [
    spaced(name),
    reliability[`${name}_s`] / job.time_s,
  ]);
  return shareBars(
    "failures",
    "What failures cost",
    caption,
    [["useful work", reliability.goodput], ...losses],
    "% of the job's time",
  );
}

function splitsSection({ rl, gpus }) {
  const splits = rl ? [...rl.gpu_splits, ...rl.core_counts] : [];
  const label = ({ actor_gpus: actors, cpu_cores_per_node: cores }) =>
    (actors > 0
      ? `${actors} acting, ${gpus - actors} learning`
      : actors === 0
        ? "the cores act"
        : "GPUs act and learn") + (rl.env_cores > 0 ? `; ${counted(cores, "core")} a node` : "");
  const bars = [...new Map(splits.map((split) => [label(split), split]))].map(([name, split]) =>
    split.fits
      ? plainBar(
          name,
          split.env_steps_per_s,
          figures(split.env_steps_per_s),
          name === label(rl.best_split) ? SERIES : PALE_SERIES,
        )
      : { ...plainBar(name, null, "does not fit"), bad: true },
  );
  return (
    bars.length > 1 &&
    section(
      "splits",
      "Other splits of GPUs and cores",
      "The dark bar is the one advised.",
      barChart(bars, MEASURES.rate.unit()),
    )
  );
}

function adviceSection({ advice, fits }) {
  const columns = [
    { heading: "", words: true, cell: (remedy) => remedy.label },
    { heading: "changes", words: true, cell: (remedy) => `the ${remedy.changes}` },
    { heading: "memory", cell: (remedy) => memoryText(remedy.memory_total_bytes) },
    { heading: RATE_UNIT, cell: (remedy) => figures(rateOf(remedy)) },
    fits && { heading: "speed", cell: (remedy) => `${figures(remedy.speedup)}×` },
    {
      heading: "to try it",
      words: true,
      cell: (remedy) => remedy.settings.map((setting) => element("small", {}, `--set ${setting}`)),
    },
  ];
  return (
    advice?.remedies.length > 0 &&
    wide(
      section(
        "advice",
        fits ? "What would help" : "What fits",
        "Each change on its own.",
        table(columns.filter(Boolean), advice.remedies),
      ),
    )
  );
}

// The tables of the job's own kind. Those of an actor-learner loop are drawn as bars instead.
function panelSections({ panels, rl }) {
  return (rl ? [] : panels).map(({ title, alignment, headings, cells, footnote }, index) => {
    const columns = headings.map((heading, i) => ({
      heading,
      words: alignment[i] === "l",
      cell: (row) => row[i],
    }));
    const rows = Array.from({ length: cells.length / columns.length }, (_, row) =>
      cells.slice(row * columns.length, (row + 1) * columns.length),
    );
    return section(`panel-${index}`, title, footnote, table(columns, rows));
  });
}

function runSections(run) {
  if (!run.fits) return [keyFigures(run), adviceSection(run), memoryByPart(run), stepParts(run)];
  return [
    keyFigures(run),
    panelSections(run),
    adviceSection(run),
    stepParts(run),
    memoryByPart(run),
    element("div", { class: "stack" }, measureBars("rate", [run]), measureBars("time", [run])),
    costByBasis(run),
    busySection(run),
    failuresSection(run),
    splitsSection(run),
  ];
}
