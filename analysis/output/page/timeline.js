// The timeline's section: zooming, panning, tooltips, and what was left out.

const NARROWEST_VIEW_S = 1e-6;
const MOST_LANES_AT_FIRST = 24;

const momentText = (seconds) => inUnits(TIME_UNITS.slice(3), seconds, " ", 6);

function workLabel(code) {
  const work = PAGE.work[code];
  const phase = work.name === "compute" ? ` (${work.phase ?? "backward and other"})` : "";
  return work.label + phase;
}

function sliceTooltip(lane, slice) {
  const { operation } = slice,
    length = slice.end - slice.start;
  const place = [
    ["step", slice.step],
    ["micro-batch", slice.microBatch],
    ["layer", slice.layer],
    ["peer rank", operation?.peer],
  ]
    .filter(([, number]) => number >= 0)
    .map((pair) => pair.join(" "));
  const when = [
    `${timeText(length)}, from ${momentText(slice.start)}`,
    `${lane.rank.label}, ${spaced(lane.stream)}`,
    place.join(", "),
  ];
  if (!operation) {
    return [
      `${countText(slice.rows)} operations, merged`,
      ...slice.shares.map(([work, share]) => [
        swatch(PAGE.work[work].colour),
        `${workLabel(work)}: ${percent(share)}`,
      ]),
      ...when,
    ];
  }
  const work = PAGE.work[operation.work];
  const amounts = [
    operation.flops > 0 && metricText(operation.flops, "FLOP"),
    operation.bytes > 0 && metricText(operation.bytes, "B"),
  ];
  return [
    spaced(operation.name),
    [
      swatch(work.colour),
      `${work.label} (${operation.kind}${operation.phase === "other" ? "" : `, ${operation.phase}`})`,
    ],
    ...when,
    amounts.filter(Boolean).join(", "),
  ];
}

class TimelineView {
  constructor(timeline) {
    this.ranks = readRanks(timeline);
    const lanes = this.ranks.flatMap((rank) => rank.lanes);
    this.end = largest(lanes.map((lane) => lane.slices.at(-1).end)) || NARROWEST_VIEW_S;
    this.view = { start: 0, end: this.end };
    this.hasSideStreams = this.ranks.some((rank) => rank.lanes.length > 1);
    this.allStreams = lanes.length <= MOST_LANES_AT_FIRST;
    this.used = new Set(
      lanes.flatMap((lane) => lane.slices.flatMap((slice) => slice.shares.map(([work]) => work))),
    );
    this.pointers = new Map();
    this.status = element("span", { class: "caption", id: "window", style: "margin:0" });
    this.canvas = element("canvas", {
      tabindex: 0,
      role: "img",
      "aria-label": "Timeline. Plus and minus zoom; the arrow keys move.",
      onpointerdown: (event) => this.press(event),
      onpointermove: (event) => this.move(event),
      onpointerup: (event) => this.pointers.delete(event.pointerId),
      onpointercancel: (event) => this.pointers.delete(event.pointerId),
      onpointerleave: hideUnlessTouched,
      ondblclick: (event) => this.zoom(event.shiftKey ? 1 / 4 : 4, event.offsetX),
      onwheel: (event) => this.wheel(event),
      onkeydown: (event) => this.key(event),
    });
    this.holder = onWidth(element("div", {}, this.canvas), () => this.paint());
  }

  paint() {
    const width = this.holder.clientWidth,
      left = Math.round(Math.min(LANES.labels, width / 4));
    const { start, end } = this.view;
    this.plot = { left, width: Math.max(1, width - left - LANES.right) };
    this.layout = layOutLanes(this.ranks, this.allStreams);
    paintTimeline(this.canvas, this.layout, this.view, this.plot, width);
    refill(
      this.status,
      `Showing ${timeText(end - start)} of ${timeText(this.end)}, from ${start ? momentText(start) : "the start"}`,
    );
  }

  show(start, length) {
    const from = Math.max(0, Math.min(start, this.end - length));
    this.view = { start: from, end: from + length };
    hideTooltip();
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => this.paint());
  }

  get length() {
    return this.view.end - this.view.start;
  }

  // The time under `x` stays where it is.
  zoom(factor, x = this.plot.left + this.plot.width / 2) {
    const share = Math.max(0, (x - this.plot.left) / this.plot.width);
    const length = Math.min(this.end, Math.max(NARROWEST_VIEW_S, this.length / factor));
    this.show(this.view.start + share * (this.length - length), length);
  }

  pan(pixels) {
    this.show(this.view.start + (pixels * this.length) / this.plot.width, this.length);
  }

  // A plain wheel goes on scrolling the page. A pinch on a touchpad arrives with ctrlKey.
  wheel(event) {
    if (event.ctrlKey || event.metaKey)
      this.zoom(Math.exp(-Math.max(-50, Math.min(50, event.deltaY)) / 100), event.offsetX);
    else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) this.pan(event.deltaX);
    else return;
    event.preventDefault();
  }

  key(event) {
    const action = {
      "+": () => this.zoom(2),
      "=": () => this.zoom(2),
      "-": () => this.zoom(1 / 2),
      0: () => this.show(0, this.end),
      ArrowLeft: () => this.pan(-this.plot.width / 5),
      ArrowRight: () => this.pan(this.plot.width / 5),
    }[event.key];
    if (action && !event.ctrlKey && !event.metaKey && !event.altKey) {
      action();
      event.preventDefault();
    }
  }

  press(event) {
    if (event.button !== 0) return;
    this.canvas.setPointerCapture(event.pointerId);
    this.pointers.set(event.pointerId, event.offsetX);
    this.describe(event);
  }

  // One pointer drags, and two pinch.
  move(event) {
    const before = this.pointers.get(event.pointerId),
      now = event.offsetX;
    if (before === undefined) return this.describe(event);
    const other = [...this.pointers].find(([id]) => id !== event.pointerId)?.[1];
    this.pointers.set(event.pointerId, now);
    if (other !== undefined)
      this.zoom(Math.max(10, Math.abs(now - other)) / Math.max(10, Math.abs(before - other)), other);
    else if (now !== before) this.pan(before - now);
  }

  describe(event) {
    const lane = this.layout?.lanes.find(
      ({ y, height }) => event.offsetY >= y && event.offsetY < y + height + LANES.gap,
    );
    if (!lane || event.offsetX < this.plot.left) return hideTooltip();
    const pixel = this.length / this.plot.width,
      time = this.view.start + (event.offsetX - this.plot.left) * pixel;
    const at = firstEndingAfter(lane.slices, time);
    const distance = (slice) => (slice ? Math.max(slice.start - time, time - slice.end) : Infinity);
    const slice =
      distance(lane.slices[at]) <= distance(lane.slices[at - 1]) ? lane.slices[at] : lane.slices[at - 1];
    return distance(slice) <= 2 * pixel ? showTooltip(event, sliceTooltip(lane, slice)) : hideTooltip();
  }

  controls() {
    const button = (text, onclick) => element("button", { type: "button", onclick }, text);
    const onchange = (event) => {
      this.allStreams = event.target.checked;
      this.paint();
    };
    return element(
      "div",
      { class: "controls" },
      button("Zoom in", () => this.zoom(2)),
      button("Zoom out", () => this.zoom(1 / 2)),
      button("Reset", () => this.show(0, this.end)),
      this.hasSideStreams &&
        element(
          "label",
          { class: "screen" },
          element("input", { type: "checkbox", checked: this.allStreams, onchange }),
          " All streams",
        ),
      this.status,
    );
  }
}

function thinningNote(timeline) {
  const sentences = [
    timeline.slices < timeline.rows &&
      `Its ${countText(timeline.rows)} operations are drawn as ${countText(timeline.slices)}: ` +
        `neighbours within ${timeText(timeline.grain_s)} are merged, and keep each colour's share of the time.`,
    timeline.ranks_cut && `It shows ${timeline.ranks.length} of the ${countText(timeline.job_ranks)} ranks.`,
    timeline.steps.length < timeline.job_steps &&
      `It shows ${timeline.steps.length} of the ${countText(timeline.job_steps)} steps.`,
  ].filter(Boolean);
  return (
    sentences.length > 0 &&
    element(
      "p",
      { class: "thinned" },
      `This timeline was thinned. ${sentences.join(" ")} `,
      element(
        "span",
        { class: "screen" },
        element("code", {}, "--timeline-ranks"),
        " and ",
        element("code", {}, "--timeline-steps"),
        " choose what it holds; ",
        element("code", {}, "rigsim run --trace"),
        " keeps every operation.",
      ),
    )
  );
}

function timelineSection() {
  if (PAGE.timelines.length === 0) return null;
  const holder = element("div");
  const open = (index) => {
    const view = new TimelineView(PAGE.timelines[index]);
    const kinds = WORK_ORDER.filter((work) => view.used.has(work));
    refill(
      holder,
      thinningNote(PAGE.timelines[index]),
      view.controls(),
      view.holder,
      legend(kinds.map((work) => ({ label: workLabel(work), colour: PAGE.work[work].colour }))),
    );
  };
  open(0);
  const labels = PAGE.timelines.map((timeline, index) => [index, timeline.label]);
  const caption = [
    "What each GPU (rank) does over time; its lanes run side by side. ",
    element(
      "span",
      { class: "screen" },
      "Double-click, pinch or Ctrl+scroll to zoom; drag to move; point for details.",
    ),
  ];
  return wide(
    section(
      "timeline",
      `Timeline${IF_FITTED}`,
      caption,
      PAGE.timelines[0].label !== null &&
        element("div", { class: "controls" }, choice("Of", labels, 0, open)),
      holder,
    ),
  );
}
