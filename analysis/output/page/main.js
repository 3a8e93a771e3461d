// Puts the page together: the command's own sections, then the timeline and the assumptions.

const SECTIONS = {
  run: runSections,
  compare: compareSections,
  plan: planSections,
  scale: scaleSections,
  sweep: sweepSections,
};

function scenarioSection({ scenario }) {
  return (
    scenario &&
    element(
      "section",
      { class: "wide screen" },
      element(
        "details",
        {},
        element("summary", {}, "The scenario in full, as rigsim run reads it"),
        element("pre", {}, JSON.stringify(scenario, null, 2)),
      ),
    )
  );
}

// A verdict that opens with a whole paragraph has only its first sentence as the headline.
function markVerdict(verdict) {
  verdict.classList.toggle("warning", !ANY_FITS);
  const first = verdict.firstChild,
    end = first?.textContent.search(/\. [A-Z]/) + 1;
  if (end > 0 && first.textContent.length > 160) {
    refill(first, first.textContent.slice(0, end), element("span", {}, first.textContent.slice(end)));
  }
}

markVerdict(document.getElementById("verdict"));
refill(
  document.querySelector("main"),
  SECTIONS[PAGE.command](PAGE.answer),
  timelineSection(),
  listSection("assumptions", "Assumptions", PAGE.assumptions),
  listSection("notes", "Notes", PAGE.notes),
  scenarioSection(PAGE.answer),
);
