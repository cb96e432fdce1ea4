// Each frame is a letter for every node, and the numbers of the ways in the best plan so far.
const LOOKS = {
  c: ["current", "▶"],
  x: ["current dead", "▶✕"],
  f: ["frontier", ""],
  v: ["visited", "•"],
  d: ["dead", "✕"],
  "-": ["", ""],
};
const PLAY_MILLISECONDS = 900;
const LEAST_SCALE = 0.7;

const byId = (id) => document.getElementById(id);
const svg = document.querySelector("svg");
const rows = [...document.querySelectorAll("tbody tr")];
const last = Math.max(frames.length - 1, 0);
let position = 0;
let timer = null;

// A large graph scrolls rather than shrink past reading.
svg.style.minWidth = `${svg.viewBox.baseVal.width * LEAST_SCALE}px`;
svg.style.minHeight = `${svg.viewBox.baseVal.height * LEAST_SCALE}px`;

const nodes = [...(frames[0]?.[0] ?? "")].map((_, number) => {
  const shape = byId(`n${number}`);
  const box = shape.getBBox();
  const mark = document.createElementNS(svg.namespaceURI, "text");
  mark.setAttribute("class", "mark");
  mark.setAttribute("x", box.x - 3);
  mark.setAttribute("y", box.y + box.height / 2 + 5);
  shape.append(mark);
  return { shape, mark };
});

function reveal(element, pane) {
  const inner = element.getBoundingClientRect();
  const outer = pane.getBoundingClientRect();
  pane.scrollTop += inner.top - outer.top - Math.max(outer.height - inner.height, 80) / 2;
  if (pane.id === "picture") pane.scrollLeft += inner.left - outer.left - (outer.width - inner.width) / 2;
}

function show(wanted) {
  position = Math.min(Math.max(wanted, 0), last);
  const [letters, best] = frames[position] ?? ["", []];
  nodes.forEach(({ shape, mark }, number) => {
    const [look, sign] = LOOKS[letters[number]];
    shape.setAttribute("class", `node ${look}`);
    mark.textContent = sign;
    if (look.includes("current")) reveal(shape, byId("picture"));
  });
  svg.querySelectorAll(".best").forEach((part) => part.classList.remove("best"));
  best.forEach((way) => svg.querySelectorAll(`.w${way}`).forEach((part) => part.classList.add("best")));
  rows.forEach((row, number) => row.classList.toggle("now", number === position));
  if (rows.length) reveal(rows[position], byId("steps"));
  byId("position").value = position;
  byId("counter").textContent = `${position} / ${last}`;
  byId("back").ariaDisabled = position === 0;
  byId("forward").ariaDisabled = position === last;
  if (position === last) pause();
}

function pause() {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = byId("play").dataset.play;
}

function playOrPause() {
  if (timer !== null) return pause();
  if (position === last) show(0);
  timer = setInterval(() => show(position + 1), PLAY_MILLISECONDS);
  byId("play").textContent = byId("play").dataset.pause;
}

function go(wanted) {
  pause();
  show(wanted);
}

const back = () => go(position - 1);
const forward = () => go(position + 1);
// A presenter's clicker sends Page Up and Page Down.
const KEYS = {
  ArrowLeft: back,
  PageUp: back,
  ArrowRight: forward,
  PageDown: forward,
  Home: () => go(0),
  End: () => go(last),
  " ": playOrPause,
};

byId("back").onclick = back;
byId("forward").onclick = forward;
byId("play").onclick = playOrPause;
byId("position").max = last;
byId("position").oninput = (event) => go(Number(event.target.value));
rows.forEach((row, number) => (row.onclick = () => go(number)));
document.onkeydown = (event) => {
  if (!(event.key in KEYS) || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  KEYS[event.key]();
};
// Some browsers press a focused button when the space bar comes up.
document.onkeyup = (event) => event.key === " " && event.preventDefault();
show(0);
