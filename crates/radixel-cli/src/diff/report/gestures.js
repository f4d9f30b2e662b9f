/** Lets a wheel, a mouse and fingers move a viewer. One finger scrolls the page, unless the picture has room to move. */
function listenToGestures(viewer) {
  const { stage } = viewer;

  /** In pixels from the middle of the pane under it. */
  const inPane = (target, { x, y }) => {
    const pane = (target.closest("figure") ?? viewer.pane).getBoundingClientRect();
    return { x: x - pane.left - pane.width / 2, y: y - pane.top - pane.height / 2 };
  };

  const onWheel = (event) => {
    if (viewer.roles.length === 0) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 40);
    viewer.zoomTo(viewer.scale * 2 ** (-pixels / 300), inPane(event.target, event));
  };
  stage.addEventListener("wheel", onWheel, { passive: false });

  stage.addEventListener("pointerdown", (press) => {
    const slides = press.target === byId("divider");
    if (press.button !== 0 || (press.pointerType === "touch" && !slides)) return;
    const [bounds, dragging] = [stage.getBoundingClientRect(), new AbortController()];
    let last = press;
    const onMove = (event) => {
      if (slides) viewer.moveSplit((100 * (event.x - bounds.left)) / bounds.width);
      else viewer.panBy(last.x - event.x, last.y - event.y);
      last = event;
    };
    addEventListener("pointermove", onMove, { signal: dragging.signal });
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => dragging.abort(), { signal: dragging.signal });
  });

  /** The middle of the first two fingers, and how far apart they are. */
  const gripOf = ({ touches }) => {
    const [a, b = a] = touches;
    const spread = Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
    return { x: (a.clientX + b.clientX) / 2, y: (a.clientY + b.clientY) / 2, spread, fingers: touches.length };
  };
  let grip = null;
  const onTouch = (event) => {
    const [before, now] = [grip, gripOf(event)];
    grip = now;
    const isOurs = now.fingers > 1 || stage.classList.contains("pannable");
    if (!isOurs || event.target === byId("divider") || viewer.roles.length === 0) return;
    if (event.cancelable) event.preventDefault();
    if (event.type !== "touchmove" || before?.fingers !== now.fingers) return;
    if (before.spread > 0) viewer.zoomTo((viewer.scale * now.spread) / before.spread, inPane(event.target, before));
    viewer.panBy(before.x - now.x, before.y - now.y);
  };
  for (const type of ["touchstart", "touchmove"]) stage.addEventListener(type, onTouch, { passive: false });
}
