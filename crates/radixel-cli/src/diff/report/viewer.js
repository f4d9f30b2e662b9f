const byId = (id) => document.getElementById(id);
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/** Shows one pair's pictures in one of four views. All of them share one zoom and one position. */
class Viewer {
  static ROLES = ["baseline", "test", "highlight"];
  static LEAST_SCALE = 0.005;
  static MOST_SCALE = 64;
  /** Around a picture that is fitted, in pixels of the screen. */
  static MARGIN = 12;
  /** The least side of a region's mark, in the same. */
  static MARK = 18;

  stage = byId("stage");
  pair = null;
  wantedView = "side";
  scale = 1;
  /** The point of the picture that lies in the middle of each pane. */
  centre = { x: 0, y: 0 };
  isFitted = true;
  split = 50;
  /** The index of the region that was last gone to. */
  region = null;
  showsMarks = true;

  constructor(folder) {
    this.folder = folder;
    new ResizeObserver(() => this.draw()).observe(this.stage);
  }

  show(pair) {
    this.pair = pair;
    this.region = null;
    for (const role of Viewer.ROLES) {
      // New elements, so that the last pair's picture never stands under this one's name.
      for (const old of byId(role).querySelectorAll("img, .region")) old.remove();
      if (!pair?.pictures[role]) continue;
      const image = Object.assign(new Image(), { alt: role, decoding: "async" });
      image.src = `${this.folder}/${pair.pictures[role].file}`;
      byId(role).append(image, ...this.regions.map(() => Object.assign(document.createElement("div"), { className: "region" })));
    }
    byId("unpaired").hidden = !pair?.test_size;
    this.fit();
  }

  get regions() {
    return this.pair?.regions ?? [];
  }

  get view() {
    return this.can(this.wantedView) ? this.wantedView : "side";
  }

  get roles() {
    return Viewer.ROLES.filter((role) => this.pair?.pictures[role] && (role === "highlight") === (this.view === "highlight"));
  }

  get pane() {
    return this.stage.querySelector("figure:not([hidden])") ?? this.stage;
  }

  /** Of the largest picture in view. */
  get size() {
    const largest = (side) => Math.max(1, ...this.roles.map((role) => this.pair.pictures[role][side]));
    return { width: largest("width"), height: largest("height") };
  }

  /** How far the centre may lie from the picture's own along each axis. It is 0 where the picture fits. */
  get reach() {
    const along = (length, room) => (length * this.scale <= room ? 0 : (length - (room - 2 * Viewer.MARGIN) / this.scale) / 2);
    if (this.roles.length === 0) return { x: 0, y: 0 };
    return { x: along(this.size.width, this.pane.clientWidth), y: along(this.size.height, this.pane.clientHeight) };
  }

  get fittedScale() {
    const scale = this.scaleToFit(this.size);
    // A whole number keeps enlarged pixels alike.
    return scale < 1 ? scale : Math.min(Math.floor(scale), 16);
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

  toggleMarks() {
    this.showsMarks = !this.showsMarks;
    this.draw();
  }

  fit() {
    this.isFitted = true;
    this.region = null;
    this.draw();
  }

  /** `fixed` stays where it is. It is given in pixels from the middle of a pane. */
  zoomTo(scale, fixed = { x: 0, y: 0 }) {
    scale = clamp(scale, Viewer.LEAST_SCALE, Viewer.MOST_SCALE);
    for (const axis of ["x", "y"]) this.centre[axis] += fixed[axis] / this.scale - fixed[axis] / scale;
    this.scale = scale;
    this.isFitted = false;
    this.draw();
  }

  /** In pixels of the screen. */
  panBy(x, y) {
    this.centre = { x: this.centre.x + x / this.scale, y: this.centre.y + y / this.scale };
    this.draw();
  }

  /** Goes to the next region, or with a `step` of -1 the one before. */
  goToChange(step) {
    const count = this.regions.length;
    if (count === 0) return;
    this.region = ((this.region ?? (step > 0 ? -1 : 0)) + step + count) % count;
    const box = this.regions[this.region];
    this.centre = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    // A small change is shown with enough around it to tell where it is.
    const scale = Math.max(Math.min(0.8 * this.scaleToFit(box), 4), this.fittedScale);
    this.zoomTo(scale < 1 ? scale : Math.floor(scale));
  }

  scaleToFit({ width, height }) {
    const [across, down] = [this.pane.clientWidth, this.pane.clientHeight].map((room) => room - 2 * Viewer.MARGIN);
    return Math.max(Math.min(across / width, down / height), Viewer.LEAST_SCALE);
  }

  draw() {
    const { view, roles } = this;
    this.stage.dataset.view = view;
    for (const role of Viewer.ROLES) byId(role).hidden = !roles.includes(role);
    byId("nothing").hidden = roles.length > 0;
    byId("divider").hidden = view !== "slider";
    byId("divider").setAttribute("aria-valuenow", Math.round(this.split));
    this.stage.style.setProperty("--split", `${this.split}%`);
    if (roles.length > 0) this.place();
    this.stage.classList.toggle("pannable", this.reach.x + this.reach.y > 0);
    this.drawTools();
  }

  drawTools() {
    const { view, scale, regions } = this;
    const isShown = this.roles.length > 0;
    for (const button of byId("views").children) {
      button.disabled = !this.can(button.dataset.view);
      button.setAttribute("aria-pressed", button.dataset.view === view && !button.disabled);
    }
    const hasEffect = {
      "-": scale > Viewer.LEAST_SCALE,
      "+": scale < Viewer.MOST_SCALE,
      0: !this.isFitted,
      a: scale !== 1,
      c: regions.length > 0,
      m: regions.length > 0,
    };
    for (const button of document.querySelectorAll("button[data-key]")) button.disabled = !(isShown && hasEffect[button.dataset.key]);
    byId("marks").setAttribute("aria-pressed", this.showsMarks && !byId("marks").disabled);
    byId("zoom").value = isShown ? `${Math.round(100 * scale)}%` : "";
    byId("change").textContent = this.region === null ? "Go to change" : `Change ${this.region + 1} of ${regions.length}`;
  }

  place() {
    if (this.isFitted) this.scale = this.fittedScale;
    const { scale, centre, pane, size, reach } = this;
    centre.x = clamp(centre.x, size.width / 2 - reach.x, size.width / 2 + reach.x);
    centre.y = clamp(centre.y, size.height / 2 - reach.y, size.height / 2 + reach.y);
    const [left, top] = [pane.clientWidth / 2 - centre.x * scale, pane.clientHeight / 2 - centre.y * scale].map(Math.round);
    const put = (element, { x = 0, y = 0, width, height }, least = 0) => {
      const [across, down] = [width, height].map((side) => Math.max(side * scale, least));
      const corner = [left + (x + width / 2) * scale - across / 2, top + (y + height / 2) * scale - down / 2];
      element.style.cssText = `left:${corner[0]}px;top:${corner[1]}px;width:${across}px;height:${down}px`;
    };
    for (const role of this.roles) {
      put(byId(role).querySelector("img"), this.pair.pictures[role]);
      byId(role).querySelectorAll(".region").forEach((mark, index) => {
        put(mark, this.regions[index], Viewer.MARK);
        mark.hidden = !this.showsMarks;
        mark.classList.toggle("current", index === this.region);
      });
    }
    this.stage.classList.toggle("enlarged", scale >= 1);
  }
}
