// Lines over a numeric axis, redrawn for each width.
//
// `x` is {title, values: [{label, rank}]} and `y` is {name, size, log}. A series is {label, colour, dashed,
// points}, with a point {value, low, high, tooltip} for each of x's values; one without a value is a gap.

const LINE_CHART = { height: 270, left: 58, right: 22, top: 10, bottom: 44, letter: 6.6, mostMarkers: 60 };

function linearScale(from, to, start, end, log) {
  const warp = log ? Math.log : (value) => value;
  const span = warp(to) - warp(from);
  return (value) => start + (end - start) * (span ? (warp(value) - warp(from)) / span : 0.5);
}

// Values that grow by factors rather than by steps.
function suitsLogScale(ranks) {
  const middle = ranks[ranks.length >> 1],
    [first, last] = [ranks[0], ranks.at(-1)];
  return ranks.length > 2 && first > 0 && last >= 4 * first && middle < first + 0.45 * (last - first);
}

function logTicks(least, most) {
  const factors = most / least > 300 ? [1] : [1, 2, 5];
  const ticks = [];
  for (let power = Math.floor(Math.log10(least)); !(ticks.at(-1) >= most); power++) {
    ticks.push(...factors.map((factor) => factor * 10 ** power));
  }
  return ticks.slice(
    ticks.findLastIndex((tick) => tick <= least),
    ticks.findIndex((tick) => tick >= most) + 1,
  );
}

function verticalAxis(y, series, width) {
  const { height, left, right, top, bottom } = LINE_CHART;
  const values = series
    .flatMap((line) => line.points.flatMap((point) => [point.value, point.low, point.high]))
    .filter(known)
    .map((value) => value / y.size);
  const log = y.log && values.length > 0;
  const ticks = log ? logTicks(Math.min(...values), largest(values)) : ticksTo(largest(values), 6);
  const labels = log ? ticks.map((tick) => amountText(tick)) : tickLabels(ticks);
  const scale = linearScale(ticks[0], ticks.at(-1), height - bottom, top, log);
  const marks = ticks.map((tick, i) => [
    shape("path", { d: `M${left} ${scale(tick)}H${width - right}`, stroke: i ? "#E2E4E8" : "#666" }),
    shape("text", { x: left - 6, y: scale(tick) + 4, "text-anchor": "end" }, labels[i]),
  ]);
  const title = shape(
    "text",
    { transform: `translate(12 ${(top + height - bottom) / 2}) rotate(-90)`, "text-anchor": "middle" },
    y.name + (log ? ", log scale" : ""),
  );
  return { place: (value) => scale(value / y.size), shapes: [marks, title] };
}

// The ticks are the swept values under their own labels, which carry their units.
function horizontalAxis(x, width) {
  const { height, left, right, bottom, letter } = LINE_CHART;
  const ranks = x.values.map((value) => value.rank),
    log = suitsLogScale(ranks);
  const scale = linearScale(ranks[0], ranks.at(-1), left + 14, width - right - 14, log);
  const places = ranks.map(scale);
  let free = 0;
  const marks = x.values.map((value, i) => {
    const half = (value.label.length * letter) / 2;
    if (places[i] - half < free) return null;
    free = places[i] + half + 8;
    return [
      shape("path", { d: `M${places[i]} ${height - bottom}v4`, stroke: "#666" }),
      shape("text", { x: places[i], y: height - bottom + 17, "text-anchor": "middle" }, value.label),
    ];
  });
  const title = shape(
    "text",
    { x: (left + width - right) / 2, y: height - 6, "text-anchor": "middle" },
    x.title + (log ? ", log scale" : ""),
  );
  return { places, shapes: [marks, title] };
}

// The stretches of neighbouring points that all have `key`.
function stretchesOf(points, key) {
  const stretches = [[]];
  for (const point of points) {
    if (known(point[key])) stretches.at(-1).push(point);
    else stretches.push([]);
  }
  return stretches.filter((stretch) => stretch.length > 0);
}

function seriesShapes(line, places, place) {
  const points = line.points.map((point, i) => ({ ...point, x: places[i] }));
  const path = (stretch, key) => stretch.map((point) => `${point.x},${place(point[key])}`).join(" ");
  const bands = stretchesOf(points, "low").map((stretch) =>
    shape("polygon", {
      points: `${path(stretch, "low")} ${path([...stretch].reverse(), "high")}`,
      fill: line.colour,
      stroke: line.colour,
      "stroke-width": stretch.length > 1 ? 0 : 8,
      opacity: 0.15,
    }),
  );
  const strokes = stretchesOf(points, "value").map((stretch) =>
    shape("polyline", {
      points: path(stretch, "value"),
      fill: "none",
      stroke: line.colour,
      "stroke-width": line.dashed ? 1.2 : 2,
      "stroke-dasharray": line.dashed && "5 4",
    }),
  );
  const marker = (point) =>
    known(point.value)
      ? shape("circle", {
          cx: point.x,
          cy: place(point.value),
          r: points.length > LINE_CHART.mostMarkers ? 1 : 3.5,
          fill: line.colour,
          stroke: "transparent",
          "stroke-width": 14,
        })
      : shape(
          "text",
          { x: point.x, y: LINE_CHART.height - LINE_CHART.bottom - 5, "text-anchor": "middle", class: "bad" },
          "×",
        );
  const markers = points
    .filter((point) => point.tooltip)
    .map((point) => withTooltip(marker(point), point.tooltip));
  return [bands, strokes, markers];
}

function lineChart(x, y, series) {
  const holder = element("div");
  onWidth(holder, (width) => {
    const across = horizontalAxis(x, width),
      up = verticalAxis(y, series, width);
    refill(
      holder,
      shape(
        "svg",
        {
          viewBox: `0 0 ${width} ${LINE_CHART.height}`,
          role: "img",
          "aria-label": `${y.name} by ${x.title}`,
        },
        up.shapes,
        across.shapes,
        series.map((line) => seriesShapes(line, across.places, up.place)),
      ),
    );
  });
  return [holder, series.length > 1 && legend(series)];
}
