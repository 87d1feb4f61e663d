// The timeline: a bar for each column, and under them the passes. A click or a drag goes there.

class Timeline {
  constructor(goTo) {
    this.holder = byId("columns");
    const pick = (event) => {
      const { left, width } = this.holder.getBoundingClientRect();
      const column = this.columns[Math.floor(((event.clientX - left) / width) * this.columns.length)];
      if (column && event.buttons) goTo(column[1], event.type === "pointerdown");
    };
    this.holder.addEventListener("pointermove", pick);
    this.holder.addEventListener("pointerdown", (event) => {
      this.holder.setPointerCapture(event.pointerId);
      pick(event);
    });
  }

  show(run, step) {
    if (run.timeline !== this.columns) this.draw(run);
    const here = this.columns.findLastIndex(([first]) => first <= step);
    this.columns.forEach((_, at) => {
      this.holder.children[at].className = at === here ? "here" : at < here ? "behind" : "";
    });
  }

  draw(run) {
    this.columns = run.timeline;
    byId("charted").textContent = run.charted;
    this.holder.replaceChildren();
    const passes = [];
    for (const [first, , height, trouble, name] of this.columns) {
      const bar = element("div", "", ...(trouble ? [rowOf(trouble)] : []));
      bar.style.setProperty("--height", height);
      this.holder.append(bar);
      if (passes.at(-1)?.name !== name) passes.push({ name, first, width: 0 });
      passes.at(-1).width += 1;
    }
    const labels = passes.map(({ name, first, width }) => {
      const label = linked("span", "", `step:${first}`, [element("span", "", name)]);
      label.title = name;
      label.style.flexGrow = width;
      return label;
    });
    byId("pass-names").replaceChildren(...labels);
  }
}
