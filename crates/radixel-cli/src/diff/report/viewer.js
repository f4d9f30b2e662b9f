const byId = (id) => document.getElementById(id);
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/** Shows one pair's pictures in one of four views. All of them share one zoom and one position. */
class Viewer {
  static ROLES = ["baseline", "test", "highlight"];

  stage = byId("stage");
  pair = null;
  wantedView = "side";
  scale = 1;
  /** The point of the picture that lies in the middle of each pane. */
  centre = { x: 0, y: 0 };
  isFitted = true;
  split = 50;

  constructor(folder) {
    this.folder = folder;
    this.stage.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
    this.stage.addEventListener("pointerdown", (event) => this.onPress(event));
    new ResizeObserver(() => this.draw()).observe(this.stage);
  }

  show(pair) {
    this.pair = pair;
    for (const role of Viewer.ROLES) {
      // A new element, so that the last pair's picture never stands under this one's name.
      byId(role).querySelector("img")?.remove();
      if (!pair?.pictures[role]) continue;
      const image = Object.assign(new Image(), { alt: role, decoding: "async" });
      image.src = `${this.folder}/${pair.pictures[role]}`;
      byId(role).append(image);
    }
    this.fit();
  }

  can(view) {
    const { baseline, test, highlight } = this.pair?.pictures ?? {};
    return Boolean({ side: baseline || test, highlight }[view] ?? (view !== "highlight" && baseline && test));
  }

  setView(view) {
    this.wantedView = view;
    this.draw();
  }

  moveSplit(percent) {
    this.split = clamp(percent, 0, 100);
    this.draw();
  }

  fit() {
    this.isFitted = true;
    this.draw();
  }

  /** `fixed` stays where it is. It is given in pixels from the middle of a pane. */
  zoomTo(scale, fixed = { x: 0, y: 0 }) {
    scale = clamp(scale, 0.005, 64);
    for (const axis of ["x", "y"]) this.centre[axis] += fixed[axis] / this.scale - fixed[axis] / scale;
    this.scale = scale;
    this.isFitted = false;
    this.draw();
  }

  goToChange() {
    const box = this.pair?.bounding_box;
    if (!box) return;
    this.centre = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    this.zoomTo(Math.min(0.8 * this.scaleToFit(box), 16));
  }

  sizeOf(role) {
    return this.pair[`${role}_size`] ?? this.pair;
  }

  get pane() {
    return this.stage.querySelector("figure:not([hidden])") ?? this.stage;
  }

  scaleToFit({ width, height }) {
    const margin = 24;
    return Math.max(Math.min((this.pane.clientWidth - margin) / width, (this.pane.clientHeight - margin) / height), 0.005);
  }

  draw() {
    const view = this.can(this.wantedView) ? this.wantedView : "side";
    const shown = Viewer.ROLES.filter((role) => this.pair?.pictures[role] && (role === "highlight") === (view === "highlight"));
    this.stage.dataset.view = view;
    for (const role of Viewer.ROLES) byId(role).hidden = !shown.includes(role);
    for (const button of byId("views").children) {
      button.disabled = !this.can(button.dataset.view);
      button.setAttribute("aria-pressed", button.dataset.view === view && !button.disabled);
    }
    byId("nothing").hidden = shown.length > 0;
    byId("divider").hidden = view !== "slider";
    byId("divider").setAttribute("aria-valuenow", Math.round(this.split));
    this.stage.style.setProperty("--split", `${this.split}%`);
    byId("zoom").value = "";
    if (shown.length > 0) this.place(shown);
  }

  place(roles) {
    if (this.isFitted) {
      const [width, height] = ["width", "height"].map((side) => Math.max(...roles.map((role) => this.sizeOf(role)[side])));
      const scale = this.scaleToFit({ width, height });
      // A whole number keeps enlarged pixels alike.
      this.scale = scale < 1 ? scale : Math.min(Math.floor(scale), 16);
      this.centre = { x: width / 2, y: height / 2 };
    }
    const { scale, centre, pane } = this;
    const [left, top] = [pane.clientWidth / 2 - centre.x * scale, pane.clientHeight / 2 - centre.y * scale].map(Math.round);
    const put = (element, { x = 0, y = 0, width, height }) => {
      element.style.cssText = `left:${left + x * scale}px;top:${top + y * scale}px;width:${width * scale}px;height:${height * scale}px`;
    };
    for (const role of roles) put(byId(role).querySelector("img"), this.sizeOf(role));
    byId("bounds").hidden = !this.pair.bounding_box;
    if (this.pair.bounding_box) put(byId("bounds"), this.pair.bounding_box);
    this.stage.classList.toggle("enlarged", scale >= 1);
    byId("zoom").value = `${Math.round(100 * scale)}%`;
  }

  onWheel(event) {
    event.preventDefault();
    const pane = (event.target.closest("figure") ?? this.pane).getBoundingClientRect();
    const fixed = { x: event.clientX - pane.left - pane.width / 2, y: event.clientY - pane.top - pane.height / 2 };
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 40);
    this.zoomTo(this.scale * 2 ** (-pixels / 300), fixed);
  }

  onPress(press) {
    if (press.button !== 0) return;
    const [start, stage, dragging] = [{ ...this.centre }, this.stage.getBoundingClientRect(), new AbortController()];
    const slide = (event) => this.moveSplit((100 * (event.clientX - stage.left)) / stage.width);
    const pan = (event) => {
      this.centre = {
        x: start.x - (event.clientX - press.clientX) / this.scale,
        y: start.y - (event.clientY - press.clientY) / this.scale,
      };
      this.zoomTo(this.scale);
    };
    addEventListener("pointermove", press.target === byId("divider") ? slide : pan, { signal: dragging.signal });
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => dragging.abort(), { signal: dragging.signal });
  }
}
