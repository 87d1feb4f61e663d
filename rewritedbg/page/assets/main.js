// Where the reader is, and the keys, clicks and addresses that move them.

const state = { scene: undefined, run: page.runs[0], step: 0, filter: 0, view: "tree", lit: "" };
const departures = [];
const placesOf = new Map(
  page.runs.map((run) => [run, new Map(run.frames.map(({ step }, at) => [step, at]))]),
);
const timeline = new Timeline(goTo);
const classes = byId("screen").classList;

function holds(step) {
  return placesOf.get(state.run).has(step);
}

function place() {
  return placesOf.get(state.run).get(state.step);
}

function filter() {
  return state.run.filters[state.filter % state.run.filters.length];
}

// Addresses

function addressOf(step) {
  const { scene } = state;
  if (!scene) return `#step=${step}`;
  return step === scene.step ? `#${scene.address}` : `#${scene.address}&step=${step}`;
}

// Browsers refuse many changes of address in a row, so the last one is made again after a pause.
let settling;
function remember(isNew) {
  const address = addressOf(state.step);
  clearTimeout(settling);
  if (location.hash === address) return;
  settling = setTimeout(remember, 500);
  try {
    history[isNew ? "pushState" : "replaceState"](null, "", address);
  } catch {
    // A page in a sandboxed frame has no address.
  }
}

function followAddress() {
  const wanted = new URLSearchParams(location.hash.slice(1));
  const step = wanted.get("step");
  wanted.delete("step");
  enter(page.scenes.find((each) => each.address === `${wanted}`) ?? page.scenes[0]);
  show();
  if (step === null) remember();
  else goToTyped(step, false);
}

// Moving

function goTo(step, isJump) {
  const isNew = isJump && step !== state.step;
  if (isNew) departures.push(state.step);
  state.step = step;
  show();
  remember(isNew);
}

function goToTyped(text, isJump) {
  const steps = state.run.frames.map(({ step }) => step);
  const wanted = text === "end" ? steps.at(-1) : /^\d+$/.test(text) ? Number(text) : NaN;
  const nearest = steps.find((step) => step >= wanted) ?? steps.at(-1);
  goTo(Number.isNaN(wanted) ? state.step : nearest, isJump);
  if (state.step !== wanted) say(`Step ${text} is not in this page.`);
}

function enter(scene) {
  state.scene = scene;
  state.run = page.runs[scene?.run ?? 0];
  state.step = scene?.step ?? state.run.start;
  state.view = "tree";
  if (!scene) return;
  panes.steps.filter = timeline.columns = undefined; // Their links name the scene.
  Object.values(panes).forEach((pane) => pane.forget());
  showText(byId("guide-text"), scene.guide);
  byId("guide").hidden = false;
  const offered = ({ action }) => action in scene.leads || action in scene.dialogs;
  const own = page.keys.filter((each) => offered(each) && each.word).map(keyButton);
  byId("turning").replaceChildren(element("span", "muted", scene.name), ...own);
  showTab(scene.look);
}

// Showing

function show() {
  const { run, scene, step, view } = state;
  const frame = run.frames[place()];
  const veil = step === scene?.step ? scene.veil : null;
  panes.tree.show(frame.panes[view]); // First, while the layout that it reads still stands.
  classes.toggle("veiled", Boolean(veil));
  classes.toggle("converting", "mapping" in frame.panes);
  showLine(byId("title"), frame.title);
  showLine(byId("status"), veil?.status ?? frame.status);
  showText(byId("notice"), run.notice);
  showText(byId("finding"), veil ? 0 : frame.finding);
  showLine(byId("said"), 0);
  panes.pattern.show(veil?.pattern ?? frame.panes.pattern, veil ? "LOWERING" : undefined);
  for (const name of ["mapping", "source"]) panes[name].show(frame.panes[name]);
  for (const name of ["casts", "explanation"]) panes[name].show(!veil && frame.panes[name]);
  panes.steps.showSteps(run.frames, filter(), frame);
  panes.steps.isShown = !veil;
  if (document.querySelector(".pane.chosen").hidden) showTab("pattern");
  timeline.show(run, step);
  light(state.lit);
  Object.values(panes).forEach((pane) => pane.reveal());
}

function say(text) {
  byId("said").replaceChildren(element("div", "row muted", text));
}

function read(title, rows) {
  byId("reading-title").textContent = title;
  byId("reading-text").replaceChildren(...rows);
  byId("reading").showModal();
  byId("reading-text").parentElement.scrollTo(0, 0);
}

function showTheme(isLight) {
  document.documentElement.dataset.theme = isLight ? "light" : "dark";
}

function keyButton({ action, label, title, word }) {
  return button(`action:${action}`, title, element("kbd", "", label), word);
}

// Acting

const ownActions = {
  go_to() {
    byId("wanted").value = "";
    byId("wanted").placeholder = `0 to ${state.run.frames.at(-1).step}, or end`;
    byId("asking").showModal();
  },
  return() {
    if (departures.length) goTo(departures.pop(), false);
    else say("There is no jump to return from.");
  },
  filter() {
    state.filter += 1;
    show();
    if (state.run.filters.length === 1) say("The idle steps are not in this page.");
  },
  theme() {
    showTheme(document.documentElement.dataset.theme === "dark");
  },
  zoom() {
    const zoomed = document.querySelector(".zoomed");
    const pane = zoomed ?? document.activeElement.closest(".pane") ?? panes.tree.section;
    pane.classList.toggle("zoomed");
  },
  async copy_link() {
    await navigator.clipboard.writeText(location.href);
    say("The link to this step is copied.");
  },
  clear: () => light((state.lit = "")),
  explain: () => classes.toggle("explain-toggled"),
  source: () => classes.toggle("source-toggled"),
  wrap: () => classes.toggle("wrapping"),
  guide: () => (byId("guide").hidden = !byId("guide").hidden),
};

function act(action) {
  const { run, scene } = state;
  const frame = run.frames[place()];
  const dialog = scene?.dialogs[action] ?? frame.dialogs[action] ?? run.dialogs[action];
  if (page.moving.includes(action)) {
    const [step, said, isJump] = filter().places[place()].at(-1)[page.moving.indexOf(action)];
    goTo(step, isJump);
    showLine(byId("said"), said);
  } else if (scene && action in scene.leads) {
    enter(page.scenes[scene.leads[action]]);
    show();
    remember(true);
  } else if (dialog) {
    read(dialog.title, rowsOf(dialog.text));
  } else if (page.views.includes(action)) {
    state.view = state.view === action ? "tree" : action;
    show();
  } else {
    ownActions[action]?.();
  }
}

function follow(link) {
  const [kind, name] = link.split(":");
  if (kind === "step") goTo(Number(name), true);
  else if (kind === "action") act(name);
  else if (kind === "pane") showTab(name);
  else if (kind === "meaning") read("Aliases", [element("div", "row wraps", page.spans[name][3])]);
  else light((state.lit = state.lit === link ? "" : link));
}

const hasModifier = (event) => event.ctrlKey || event.metaKey || event.altKey;

addEventListener("click", (event) => {
  if (event.target instanceof HTMLDialogElement) return event.target.close(); // Its backdrop.
  const link = event.target.closest("[data-link]")?.dataset.link;
  if (!link || hasModifier(event)) return;
  event.preventDefault();
  if (!event.target.closest("button") && !getSelection().isCollapsed) return;
  if (/^(step|action):/.test(link)) byId("reading").close();
  follow(link);
});

addEventListener("keydown", (event) => {
  // On many keyboards, a bracket takes AltGr.
  if (hasModifier(event) && !event.getModifierState("AltGraph")) return;
  if (byId("asking").open) {
    if (event.key !== "Enter") return;
    event.preventDefault();
    byId("asking").close();
    return goToTyped(byId("wanted").value.trim(), true);
  }
  const key = page.keys.find(({ keys }) => keys.includes(event.key));
  if (!key || byId("reading").open) return;
  event.preventDefault();
  act(key.action);
});

addEventListener("hashchange", followAddress);

const prefersLight = matchMedia("(prefers-color-scheme: light)");
prefersLight.addEventListener("change", () => showTheme(prefersLight.matches));
showTheme(prefersLight.matches);

const ofLesson = (key) => page.scenes.some((each) => key.action in { ...each.leads, ...each.dialogs });
byId("keys").append(...page.keys.filter((key) => key.word && !ofLesson(key)).map(keyButton));
byId("copy-link").hidden = !navigator.clipboard;
byId("fallback").remove();
byId("screen").hidden = false;
showTab("pattern");
followAddress();
