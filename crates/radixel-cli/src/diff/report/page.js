const ROW_HEIGHT = 48;
const VIEWS = ["side", "slider", "blink", "highlight"];

const data = JSON.parse(byId("data").textContent);
const viewer = new Viewer(data.folder);
const [list, search] = [byId("list"), byId("search")];
const label = (status) => status.replace("_", " ");

let status = null;
let listed = [];
let selected = null;

/** Names only ever become text nodes. */
function element(tag, text, attributes = {}) {
  const made = document.createElement(tag);
  made.textContent = text;
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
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
    row.append(element("div", pair.name), element("div", `${label(pair.status)} · ${pair.details}`));
    row.onclick = () => select(first + i);
    return row;
  });
  byId("rows").replaceChildren(...rows);
}

function select(index) {
  index = clamp(index, 0, listed.length - 1);
  const pair = listed[index] ?? null;
  list.scrollTop = clamp(list.scrollTop, (index + 1) * ROW_HEIGHT - list.clientHeight, index * ROW_HEIGHT);
  list.setAttribute("aria-activedescendant", `row-${index}`);
  if (pair !== selected) {
    selected = pair;
    describe(pair);
    viewer.show(pair);
    remember();
  }
  drawRows();
}

function describe(pair) {
  const box = pair?.bounding_box;
  const facts = [
    pair?.details,
    pair?.width && !pair.test_size && `${pair.width}×${pair.height}`,
    pair?.frames && `frame ${pair.frame + 1} of ${pair.frames}`,
    box && `changed within ${box.width}×${box.height} at (${box.x}, ${box.y})`,
  ];
  byId("heading").hidden = !pair;
  byId("status").dataset.status = pair?.status;
  byId("status").textContent = label(pair?.status ?? "");
  byId("name").textContent = pair?.name;
  byId("details").textContent = facts.filter(Boolean).join(" · ");
  const reasons = { match: "No compared pixel has changed, so the report keeps no pictures.", error: "This pair could not be compared." };
  byId("nothing").textContent = pair ? (reasons[pair.status] ?? "The file could not be read.") : "No pair fits the filter.";
}

/** Puts the pair in the address, to share. Browsers limit how often that may be done. */
function remember() {
  clearTimeout(remember.timer);
  remember.timer = setTimeout(() => selected && history.replaceState(null, "", `#${encodeURIComponent(selected.name)}`), 300);
}

const inAddress = () => data.pairs.find((pair) => `#${encodeURIComponent(pair.name).replaceAll("'", "%27")}` === location.hash.replaceAll("'", "%27"));
const step = (rows) => () => select(listed.indexOf(selected) + rows);
const KEYS = {
  arrowdown: step(1),
  j: step(1),
  arrowup: step(-1),
  k: step(-1),
  pagedown: step(10),
  pageup: step(-10),
  home: step(-Infinity),
  end: step(Infinity),
  arrowleft: () => viewer.moveSplit(viewer.split - 5),
  arrowright: () => viewer.moveSplit(viewer.split + 5),
  "+": () => viewer.zoomTo(viewer.scale * 2),
  "=": () => viewer.zoomTo(viewer.scale * 2),
  "-": () => viewer.zoomTo(viewer.scale / 2),
  0: () => viewer.fit(),
  a: () => viewer.zoomTo(1),
  c: () => viewer.goToChange(),
  "/": () => {
    search.focus();
    search.select();
  },
  ...Object.fromEntries(VIEWS.map((view, i) => [i + 1, () => viewer.setView(view)])),
};

addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  const isTyping = event.target === search && key !== "arrowdown" && key !== "arrowup";
  if (isTyping && (key === "enter" || key === "escape")) list.focus();
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(KEYS, key)) return;
  event.preventDefault();
  KEYS[key]();
});
addEventListener("hashchange", () => filter(inAddress()));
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
filter(inAddress());
