// A timeline's slices, read from the lists that slices.c writes, and painted on a canvas. Times are seconds.

// In pixels.
const LANES = {
  axis: 38,
  heading: 18,
  main: 22,
  side: 12,
  gap: 2,
  labels: 112,
  right: 6,
  namedFrom: 40,
  straightFrom: 3,
  leastMark: 3,
};

function readLane(timeline, lane) {
  let reached = 0;
  const slices = lane.slices.map(([gap, length, step, layer, microBatch, code, ...mix]) => {
    const start = (reached + gap) / 1e9;
    reached += gap + length;
    const operation = mix.length ? null : timeline.operations[code];
    const shares = operation ? [[operation.work, 1]] : [];
    for (let i = 0; i < mix.length; i += 2) shares.push([mix[i], mix[i + 1] / Math.max(1, length)]);
    return {
      start,
      end: reached / 1e9,
      step,
      layer,
      microBatch,
      operation,
      rows: operation ? 1 : code,
      shares,
    };
  });
  return { stream: lane.stream, slices };
}

const readRanks = (timeline) =>
  timeline.ranks.map((rank) => ({ ...rank, lanes: rank.lanes.map((lane) => readLane(timeline, lane)) }));

// Where each rank's heading and lanes go, from the top.
function layOutLanes(ranks, allStreams) {
  const headings = [],
    lanes = [];
  const stretch = ranks.length <= 2 ? 1.6 : 1;
  let y = LANES.axis;
  for (const rank of ranks) {
    headings.push({ rank, y });
    y += LANES.heading;
    rank.lanes.slice(0, allStreams ? undefined : 1).forEach((lane, i) => {
      lanes.push({ ...lane, rank, y, height: Math.round(stretch * (i ? LANES.side : LANES.main)) });
      y += lanes.at(-1).height + LANES.gap;
    });
  }
  return { headings, lanes, height: y };
}

function firstEndingAfter(slices, time) {
  let low = 0,
    high = slices.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (slices[middle].end > time) high = middle;
    else low = middle + 1;
  }
  return low;
}

// For each column of pixels, the share of its time that each kind of work fills. To keep their edges
// straight, wide slices take the columns whose middles they cover, and leave the others to their neighbours.
function columnShares(slices, view, columns) {
  const kinds = PAGE.work.length,
    shares = new Float32Array(columns * kinds);
  const owners = new Array(columns),
    ceded = new Float32Array(columns);
  const scale = columns / (view.end - view.start);
  for (let i = firstEndingAfter(slices, view.start); i < slices.length && slices[i].start < view.end; i++) {
    const from = Math.max(0, (slices[i].start - view.start) * scale);
    const to = Math.min(columns, (slices[i].end - view.start) * scale);
    for (let column = Math.floor(from); column < to; column++) {
      const covered = Math.min(to, column + 1) - Math.max(from, column);
      if (to - from < LANES.straightFrom) {
        for (const [work, share] of slices[i].shares) shares[column * kinds + work] += covered * share;
      } else if (covered >= 0.5) owners[column] = slices[i];
      else ceded[column] += covered;
    }
  }
  for (let column = 0; column < columns; column++) {
    const scaled = owners[column] ? 0 : 1 / (1 - ceded[column]);
    for (let work = 0; work < kinds; work++) shares[column * kinds + work] *= scaled;
    for (const [work, share] of owners[column]?.shares ?? []) shares[column * kinds + work] = share;
  }
  return shares;
}

// Computing comes first, whatever its shade, so that it is always at the bottom of a mixed column.
const WORK_ORDER = PAGE.work
  .map((_, code) => code)
  .sort((a, b) => (PAGE.work[b].name === "compute") - (PAGE.work[a].name === "compute"));

// Work too short for a pixel is stacked by its share, so that no colour hides another.
function paintLane(pen, lane, view, plot) {
  const columns = Math.round(plot.width),
    kinds = PAGE.work.length;
  const shares = columnShares(lane.slices, view, columns),
    filled = new Float32Array(columns);
  for (const work of WORK_ORDER) {
    pen.fillStyle = PAGE.work[work].colour;
    for (let column = 0, next = 1; column < columns; column = next++) {
      const share = shares[column * kinds + work],
        base = filled[column];
      if (share === 0) continue;
      while (next < columns && shares[next * kinds + work] === share && filled[next] === base) next++;
      filled.fill(base + share, column, next);
      // The lowest band has a least height, which any others paint over, so that a lone short send shows.
      const height = Math.max(lane.height * share, base ? 0 : LANES.leastMark);
      pen.fillRect(plot.left + column, lane.y + lane.height * (1 - base) - height, next - column, height);
    }
  }
}

function inkOn(colour) {
  const [red, green, blue] = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  return 0.3 * red + 0.59 * green + 0.11 * blue > 140 ? "#222" : "#fff";
}

function fitted(pen, text, width) {
  const letters = Math.floor((text.length * width) / pen.measureText(text).width);
  return letters >= text.length ? text : `${text.slice(0, Math.max(0, letters - 2))}…`;
}

// Edges and names, for the slices that are wide enough to have them.
function nameSlices(pen, lane, view, plot) {
  const scale = plot.width / (view.end - view.start),
    { slices } = lane;
  for (let i = firstEndingAfter(slices, view.start); i < slices.length && slices[i].start < view.end; i++) {
    const { start, end, operation } = slices[i];
    const from = Math.max(0, (start - view.start) * scale),
      to = Math.min(plot.width, (end - view.start) * scale);
    if (to - from < 5 || !operation) continue;
    pen.fillStyle = "#fff9";
    pen.fillRect(plot.left + Math.round(to) - 1, lane.y, 1, lane.height);
    if (to - from >= LANES.namedFrom) {
      pen.fillStyle = inkOn(PAGE.work[operation.work].colour);
      pen.fillText(
        fitted(pen, spaced(operation.name), to - from - 8),
        plot.left + from + 4,
        lane.y + lane.height / 2 + 1,
      );
    }
  }
}

function paintTimeAxis(pen, view, plot, height) {
  const unit = unitFor(TIME_UNITS.slice(3), view.end);
  const step = roundStep((view.end - view.start) / unit.size, Math.max(2, Math.floor(plot.width / 75)));
  const decimals = Math.max(0, -Math.floor(Math.log10(step) + 1e-9));
  pen.textAlign = "center";
  pen.fillStyle = "#666";
  pen.fillText(`time (${unit.name})`, plot.left + plot.width / 2, 8);
  for (let tick = Math.ceil(view.start / unit.size / step); tick * step * unit.size <= view.end; tick++) {
    const x = plot.left + (plot.width * (tick * step * unit.size - view.start)) / (view.end - view.start);
    const label = (tick * step).toFixed(decimals),
      half = pen.measureText(label).width / 2;
    pen.fillStyle = "#E2E4E8";
    pen.fillRect(Math.round(x), LANES.axis - 6, 1, height);
    pen.fillStyle = "#666";
    pen.fillText(label, Math.min(x, plot.left + plot.width + LANES.right - half), LANES.axis - 14);
  }
  pen.textAlign = "left";
}

const rankText = (rank) =>
  `${rank.label}, node ${rank.node}${rank.alike ? `, like ${countText(rank.alike)} more` : ""}`;

function paintTimeline(canvas, layout, view, plot, width) {
  const ratio = Math.min(2, devicePixelRatio, 16000 / layout.height),
    pen = canvas.getContext("2d");
  canvas.width = Math.round(width * ratio);
  canvas.height = Math.round(layout.height * ratio);
  pen.scale(ratio, ratio);
  pen.textBaseline = "middle";
  const family = getComputedStyle(canvas).fontFamily;
  pen.font = `12px ${family}`;
  paintTimeAxis(pen, view, plot, layout.height);
  pen.fillStyle = "#222";
  for (const { rank, y } of layout.headings) pen.fillText(rankText(rank), 0, y + LANES.heading / 2 + 1);
  pen.font = `11px ${family}`;
  for (const lane of layout.lanes) {
    pen.fillStyle = "#666";
    pen.fillText(fitted(pen, spaced(lane.stream), plot.left - 12), 8, lane.y + lane.height / 2 + 1);
    paintLane(pen, lane, view, plot);
    nameSlices(pen, lane, view, plot);
  }
}
