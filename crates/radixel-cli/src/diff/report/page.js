const ROW_HEIGHT = 48;
const VIEWS = ["side", "slider", "blink", "highlight"];

const data = JSON.parse(byId("data").textContent);
const viewer = new Viewer(data.folder);
const [list, search] = [byId("list"), byId("search")];
const label = (status) => status.replace("_", " ");

let status = null;
let listed = [];
let selected = null;
/** A name in the address that no pair has. */
let unknown = null;

/** Names only ever become text nodes. */
function element(tag, text, attributes = {}) {
  const made = document.createElement(tag);
  made.textContent = text;
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

/** A long name loses its middle, so that both its ends can be read. */
function nameElement(name) {
  const [letters, made, rest] = [[...name], element("div", "", { class: "name" }), element("span", "")];
  const kept = letters.length > 24 ? 10 : 0;
  rest.append(element("bdi", letters.slice(kept).join(""), { dir: "ltr" }));
  made.append(element("span", letters.slice(0, kept).join("")), rest);
  return made;
}

function addFilter(own) {
  const count = data.pairs.filter((pair) => !own || pair.status === own).length;
  const button = element("button", `${label(own ?? "all")} ${count}`, own ? { "data-status": own } : {});
  button.onclick = () => {
    status = own === status ? null : own;
    filter();
  };
  byId("filters").append(button);
}

function filter(wanted = selected) {
  const fold = (text) => text.normalize().toLowerCase();
  const words = fold(search.value).split(" ");
  listed = data.pairs.filter((pair) => (!status || pair.status === status) && words.every((word) => fold(pair.name).includes(word)));
  for (const button of byId("filters").children) button.setAttribute("aria-pressed", (button.dataset.status ?? null) === status);
  byId("rows").style.height = `${listed.length * ROW_HEIGHT}px`;
  select(Math.max(listed.indexOf(wanted), 0));
}

/** Shows the pair that the address names, whatever the filters were. */
function followAddress() {
  const typed = location.hash.slice(1);
  const names = [new URLSearchParams(`name=${typed.replace(/[+&]/g, encodeURIComponent)}`).get("name"), typed];
  const named = (name) => data.pairs.find((pair) => pair.name === name) ?? data.pairs.find((pair) => pair.name.normalize() === name.normalize());
  const pair = named(names[0]) ?? named(names[1]);
  if (pair && !listed.includes(pair)) [status, search.value] = [null, ""];
  filter(pair);
  if (!typed || pair) return;
  unknown = names[0];
  show(null);
}

/** Only the rows in sight exist, so that thousands of pairs cost no more than a few. */
function drawRows() {
  const first = Math.max(Math.floor(list.scrollTop / ROW_HEIGHT) - 10, 0);
  const rows = listed.slice(first, first + Math.ceil(list.clientHeight / ROW_HEIGHT) + 20).map((pair, i) => {
    const row = element("div", "", {
      class: "row",
      id: `row-${first + i}`,
      role: "option",
      title: pair.name,
      "aria-selected": pair === selected,
      "aria-posinset": first + i + 1,
      "aria-setsize": listed.length,
      "data-status": pair.status,
      style: `top:${(first + i) * ROW_HEIGHT}px;height:${ROW_HEIGHT}px`,
    });
    row.append(nameElement(pair.name), element("div", `${label(pair.status)} · ${pair.details}`));
    row.onclick = () => {
      select(first + i);
      // On a phone it lies below the list.
      byId("stage").scrollIntoView({ block: "nearest" });
    };
    return row;
  });
  byId("rows").replaceChildren(...rows);
}

function select(index) {
  index = clamp(index, 0, listed.length - 1);
  list.scrollTop = clamp(list.scrollTop, (index + 1) * ROW_HEIGHT - list.clientHeight, index * ROW_HEIGHT);
  list.setAttribute("aria-activedescendant", `row-${index}`);
  unknown = null;
  show(listed[index] ?? null);
}

function show(pair) {
  describe(pair);
  if (pair !== selected) {
    selected = pair;
    viewer.show(pair);
    remember();
  }
  drawRows();
}

function describe(pair) {
  const regions = pair?.regions ?? [];
  const facts = [
    pair?.details,
    pair?.width && !pair.test_size && `${pair.width}×${pair.height}`,
    pair?.frames && `frame ${pair.frame + 1} of ${pair.frames}`,
    regions.length > 1 && `${regions.length} regions`,
    regions.length === 1 && `within ${regions[0].width}×${regions[0].height} at (${regions[0].x}, ${regions[0].y})`,
  ];
  byId("heading").hidden = !pair;
  byId("status").dataset.status = pair?.status;
  byId("status").textContent = label(pair?.status ?? "");
  byId("name").textContent = pair?.name;
  byId("details").textContent = facts.filter(Boolean).join(" · ");
  const reasons = { match: "No compared pixel has changed, so the report keeps no pictures.", error: "This pair could not be compared." };
  const withoutPair = unknown === null ? "No pair fits the filter." : `This report has no pair named “${unknown}”.`;
  byId("nothing").textContent = pair ? (reasons[pair.status] ?? "The file could not be read.") : withoutPair;
}

/** Puts the pair in the address, to share. Browsers limit how often that may be done. */
function remember() {
  clearTimeout(remember.timer);
  remember.timer = setTimeout(() => selected && history.replaceState(null, "", `#${encodeURIComponent(selected.name)}`), 300);
}

const PAN_STEP = 80;
const step = (rows) => () => select(listed.indexOf(selected) + rows);
/** Pans where the picture has room that way, and otherwise does the other thing. */
const panOr = (axis, pixels, otherwise) => (event) => {
  const isForOther = event.target === search || (axis === "x" && viewer.view === "slider" && !event.shiftKey);
  if (isForOther || viewer.reach[axis] === 0) return otherwise();
  viewer.panBy(axis === "x" ? pixels() : 0, axis === "y" ? pixels() : 0);
};
const page = () => 0.9 * viewer.pane.clientHeight;
const KEYS = {
  j: step(1),
  k: step(-1),
  arrowdown: panOr("y", () => PAN_STEP, step(1)),
  arrowup: panOr("y", () => -PAN_STEP, step(-1)),
  pagedown: panOr("y", page, step(10)),
  pageup: panOr("y", () => -page(), step(-10)),
  home: panOr("y", () => -Infinity, step(-Infinity)),
  end: panOr("y", () => Infinity, step(Infinity)),
  arrowleft: panOr("x", () => -PAN_STEP, () => viewer.moveSplit(viewer.split - 5)),
  arrowright: panOr("x", () => PAN_STEP, () => viewer.moveSplit(viewer.split + 5)),
  "+": () => viewer.zoomTo(viewer.scale * 2),
  "=": () => viewer.zoomTo(viewer.scale * 2),
  "-": () => viewer.zoomTo(viewer.scale / 2),
  0: () => viewer.fit(),
  a: () => viewer.zoomTo(1),
  c: (event) => viewer.goToChange(event.shiftKey ? -1 : 1),
  m: () => viewer.toggleMarks(),
  "/": () => {
    search.focus();
    search.select();
  },
  escape: () => {
    search.value = "";
    filter();
    list.focus({ preventScroll: true });
  },
  ...Object.fromEntries(VIEWS.map((view, i) => [i + 1, () => viewer.setView(view)])),
};

addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  const isTyping = event.target === search && !["arrowdown", "arrowup", "escape"].includes(key);
  if (isTyping && key === "enter") list.focus();
  if (isTyping || event.isComposing || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(KEYS, key)) return;
  event.preventDefault();
  KEYS[key](event);
});
addEventListener("hashchange", followAddress);
listenToGestures(viewer);
for (const button of document.querySelectorAll("button[data-view]")) button.onclick = () => viewer.setView(button.dataset.view);
for (const button of document.querySelectorAll("button[data-key]")) button.onclick = KEYS[button.dataset.key];
search.oninput = () => filter();
list.onscroll = drawRows;
new ResizeObserver(drawRows).observe(list);

byId("verdict").textContent = data.passed ? "Passed" : "Failed";
byId("verdict").dataset.status = data.passed ? "match" : "different";
byId("title").textContent = data.title;
document.title = `${byId("verdict").textContent}: ${data.title}`;
[null, ...new Set(data.pairs.map((pair) => pair.status))].forEach(addFilter);
followAddress();
