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
    this.section.classList.toggle("brief", page.texts[text].length === 1);
    if (text !== this.text) this.replaceRows(page.texts[(this.text = text)], focus);
    this.focus = this.rows.children[focus];
  }

  // Most rows are as they were at the step before. They are left alone, which spares the layout.
  replaceRows(lines, focus) {
    const old = new Map([...this.rows.children].map((row) => [row.lineId, row]));
    const rows = lines.map((lineId) => {
      const row = old.get(lineId) ?? Object.assign(rowOf(lineId), { lineId });
      old.delete(lineId);
      return row;
    });
    const kept = focus && rows.slice(Math.max(focus - 8, 0)).find((row) => row.isConnected);
    this.anchor = { row: kept || null, top: kept ? kept.offsetTop - this.scroller.scrollTop : 0 };
    const wanted = new Set(rows);
    for (const row of [...this.rows.children]) if (!wanted.has(row)) row.remove();
    let next = this.rows.firstChild;
    for (const row of rows) {
      if (row === next) next = row.nextSibling;
      else this.rows.insertBefore(row, next);
    }
  }

  forget() {
    this.text = undefined;
    this.rows.replaceChildren();
  }

  // The rows may begin elsewhere than before. One that is in both stays where the eye left it.
  reveal() {
    if (this.anchor) this.scroller.scrollTop = (this.anchor.row?.offsetTop ?? 0) - this.anchor.top;
    this.anchor = undefined;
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
  for (const each of document.querySelectorAll(".lit")) each.classList.remove("lit");
  if (!link) return;
  for (const each of document.querySelectorAll(`[data-link="${link}"]`)) each.classList.add("lit");
}
