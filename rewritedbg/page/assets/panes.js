// The panes. Each shows the rows that it is given, and keeps one of them in view.

class Pane {
  constructor(section) {
    this.section = section;
    this.name = section.id;
    this.title = element("span", "", page.titles[this.name]);
    this.detail = element("span", "detail");
    this.rows = element("div", "rows");
    this.scroller = element("div", "scroller", this.rows);
    this.scroller.tabIndex = 0;
    this.scroller.ariaLabel = page.titles[this.name];
    section.append(element("h2", "", this.title, this.detail), this.scroller);
    this.tab = button(`pane:${this.name}`, "", page.titles[this.name].split(" ").at(-1));
    if (this.name !== "tree") byId("tabs").append(this.tab);
    new ResizeObserver(() => this.reveal()).observe(this.scroller);
  }

  set isShown(isShown) {
    this.section.hidden = this.tab.hidden = !isShown;
  }

  show(shown, title = page.titles[this.name]) {
    this.isShown = Boolean(shown);
    if (!shown) return;
    const [text, focus, detail] = shown;
    this.title.textContent = title;
    this.detail.textContent = detail;
    if (text !== this.text) this.replaceRows(page.texts[(this.text = text)], focus);
    this.focus = this.rows.children[focus];
  }

  // The rows may begin elsewhere than before. One that is in both stays where the eye left it.
  replaceRows(lines, focus) {
    const from = Math.max(focus - 8, 0);
    const kept = focus && this.lines ? lines.slice(from).find((id) => this.isOnce(id)) : undefined;
    const topOf = (at) => this.rows.children[at].offsetTop;
    const offset = kept && topOf(this.lines.indexOf(kept)) - this.scroller.scrollTop;
    this.lines = lines;
    showText(this.rows, this.text);
    this.scroller.scrollTop = kept ? topOf(lines.indexOf(kept)) - offset : 0;
  }

  isOnce(id) {
    return this.lines.includes(id) && this.lines.indexOf(id) === this.lines.lastIndexOf(id);
  }

  forget() {
    this.text = this.lines = undefined;
  }

  reveal() {
    if (!this.focus) return;
    const { scrollTop, clientHeight } = this.scroller;
    const top = this.focus.offsetTop - scrollTop;
    const margin = clientHeight / 5;
    const below = top + this.focus.offsetHeight - (clientHeight - margin);
    if (top < -margin || below > 2 * margin) this.scroller.scrollTop += top - clientHeight / 3;
    else if (top < margin) this.scroller.scrollTop += top - margin;
    else if (below > 0) this.scroller.scrollTop += below;
  }
}

// All its rows are made at once, so that the browser's own search finds any step.
class StepList extends Pane {
  showSteps(frames, filter, current) {
    if (filter !== this.filter) this.list(frames, (this.filter = filter));
    if (this.current) this.mark(this.current, false);
    this.mark((this.current = current), true);
    this.focus = this.entries.get(current.step).row;
  }

  list(frames, filter) {
    this.entries = new Map();
    this.current = undefined;
    this.detail.textContent = filter.detail;
    this.rows.replaceChildren();
    frames.forEach(({ step }, at) => {
      const [line, currentLine, gap, isListed, unfolds] = filter.places[at];
      const row = rowOf(line, `step:${step}`);
      row.hidden = !isListed;
      this.entries.set(step, { row, line, currentLine, isListed, unfolds });
      this.rows.append(...(gap ? [rowOf(gap)] : []), row);
    });
  }

  mark({ step }, isCurrent) {
    const entry = this.entries.get(step);
    const row = rowOf(isCurrent ? entry.currentLine : entry.line, `step:${step}`);
    entry.row.replaceWith(row);
    entry.row = row;
    for (const each of entry.unfolds) this.entries.get(each).row.hidden = !isCurrent;
  }
}

const panes = Object.fromEntries(
  ["tree", "steps", "pattern", "mapping", "casts", "source", "explanation"].map((name) => [
    name,
    new (name === "steps" ? StepList : Pane)(byId(name)),
  ]),
);

// On a narrow screen, one pane at a time goes with the op tree.
function showTab(name) {
  for (const pane of Object.values(panes)) {
    pane.section.classList.toggle("chosen", pane.name === name);
    pane.tab.ariaPressed = pane.name === name;
  }
}

function light(link) {
  for (const each of document.querySelectorAll("main [data-link]")) {
    each.classList.toggle("lit", each.dataset.link === link);
  }
}
