// The page's data, as page/data.py describes it, and its lines as elements.
// Text only ever becomes text nodes; the page's policy forbids anything else.

const byId = (id) => document.getElementById(id);

async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(json).json();
}

const page = await unpack(byId("data").textContent);

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function button(link, title, ...children) {
  const made = element("button", "", ...children);
  made.dataset.link = link;
  made.title = title;
  return made;
}

// A font may lack an arrow or a sign, and its stand-in must not push the columns apart.
const SIGN = /([\u2190-\u24ff\u25a0-\u2bff])/;

function cells(text) {
  return text.split(SIGN).map((part, at) => (at % 2 ? element("span", "sign", part) : part));
}

// A link to a step is a real one, which can be copied or opened in another tab.
function linked(tag, className, link, children) {
  const step = link.startsWith("step:") ? Number(link.slice(5)) : null;
  const isMissing = step !== null && !holds(step);
  const made = element(step === null || isMissing ? tag : "a", className, ...children);
  if (isMissing) {
    made.title = `Step ${step} is not in this page`;
  } else if (link) {
    made.dataset.link = link;
    if (step !== null) Object.assign(made, { href: addressOf(step), tabIndex: -1, draggable: false });
  }
  return made;
}

function spanOf(id) {
  const [text, role, link, meaning] = page.spans[id];
  if (meaning) {
    const span = linked("span", `${role} aliased`, link || `meaning:${id}`, cells(text));
    return [Object.assign(span, { title: meaning })];
  }
  return role || link ? [linked("span", role, link, cells(text))] : cells(text);
}

function rowOf(id, otherLink) {
  const [spans, link, tone, hang, note] = page.lines[id];
  const row = linked("div", `row ${tone}`, otherLink ?? link, spans.flatMap(spanOf));
  if (note) row.append(element("span", "note", note));
  if (hang !== null) {
    row.classList.add("wraps");
    row.style.setProperty("--hang", `${hang}ch`);
  }
  return row;
}

function showLine(holder, id) {
  holder.replaceChildren(...(id ? [rowOf(id)] : []));
}

function rowsOf(text) {
  return page.texts[text].map((line) => rowOf(line));
}

function showText(holder, id) {
  holder.replaceChildren(...rowsOf(id));
}
