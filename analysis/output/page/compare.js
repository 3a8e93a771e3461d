// The pages of `compare` and `plan`.

function moneySection(rows) {
  const columns = [
    COLUMNS.label,
    ratedColumn("rent an hour", (row) => moneyText(row.cost.rent_usd_per_h)),
    ratedColumn("price", (row) => moneyText(row.cost.price_usd)),
    ratedColumn("job if rented", (row) => moneyText(row.cost.on_demand_usd)),
    ratedColumn("job if owned", (row) => moneyText(row.cost.owned_usd)),
    ratedColumn("owning wins", (row) => breakEvenText(row.cost)),
    ratedColumn("kWh", (row) => figures(row.power.energy_kwh)),
    rows.some((row) => row.reliability) &&
      ratedColumn("useful time", (row) => percent(row.reliability?.goodput, 1)),
  ];
  return (
    rows.length > 0 &&
    wide(
      section(
        "money",
        "Rent or buy",
        "Use is the share of its life that the machine is busy.",
        table(columns.filter(Boolean), rows),
      ),
    )
  );
}

function rankingSection({ by, cost_basis: basis, offers }) {
  const columns = [
    COLUMNS.label,
    { heading: "cost of the work", cell: (offer) => moneyText(offer.cost_usd) },
    { heading: "time", cell: (offer) => timeText(offer.time_s) },
    { heading: "price", cell: (offer) => moneyText(offer.price_usd) },
    { heading: "rent an hour", cell: (offer) => moneyText(offer.rent_usd_per_h) },
  ];
  const caption = `The same work on each, ${BASES[basis].label}. The best value comes first.`;
  const ranks = by === "cost" && offers.length > 1;
  return ranks && wide(section("ranking", "Ranking", caption, table(columns, offers)));
}

function compareSections(answer) {
  const { label, rate, time, cost, price, scaling, power, memory, plan } = COLUMNS;
  if (!ANY_FITS) {
    return [DONE.length > 0 && wide(memoryBars(ROWS)), impossibleSection()];
  }
  const rated = ROWS.filter(isRated);
  return [
    rankingSection(answer.ranking),
    resultsTable("Side by side", [label, rate, time, cost, price, scaling, power, memory, plan]),
    listSection("remarks", "What the verdict rests on", answer.remarks),
    impossibleSection(),
    // Rows of different workloads share no axis.
    !answer.mixed && [
      known(answer.deadline_s)
        ? measureBars("time", ROWS, ownLabel, answer.deadline_s)
        : measureBars("rate", ROWS),
      measureBars("cost", ROWS, ownLabel, answer.budget_usd),
    ],
    breakdownBars(ROWS),
    memoryBars(ROWS),
    moneySection(rated),
    listSection(
      "limits",
      "What limits each",
      rated.map((row) => `${rowPhrase(row)}: ${row.bottleneck}`),
    ),
  ];
}

function planSections({ alternatives, search }) {
  const { rate, step, time, cost, memory } = COLUMNS;
  const doubt =
    search.most_time_missed > 0
      ? ` No other can save more than ${percent(search.most_time_missed, 1)} of the time.`
      : "";
  const results = resultsTable(
    "The fastest plans",
    [COLUMNS.label, rate, step, time, cost, memory],
    (row) => row === ROWS[0] && row.fits,
  );
  results
    .querySelector(".caption")
    .append(
      ` Simulated ${countText(search.plans_simulated)} of ${counted(search.plans_considered, "plan")}.${doubt}`,
    );
  return [
    results,
    listSection(
      "alternatives",
      "The usual plans, each at its best",
      alternatives.map((row) => `${row.label}${row.fits ? ` (${row.plan})` : ""}: ${row.why}.`),
    ),
    impossibleSection(),
    evidence(ROWS, ownLabel),
  ];
}
