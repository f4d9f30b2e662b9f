// What the tests of diff_report.rs ask of a report's page.
const one = (id) => document.getElementById(id);
const text = (id) => one(id).textContent;
const all = (selector) => [...document.querySelectorAll(selector)];
const names = () => all(".row > :first-child").map((name) => name.textContent);
const click = (selector) => document.querySelector(selector).click();
const box = (selector) => document.querySelector(selector).getBoundingClientRect();
const frame = () => new Promise(requestAnimationFrame);
const drawn = () => frame().then(frame);
const disabled = () => all("button:disabled").map((button) => button.textContent).join();

/** Whether `holds` comes true within a few seconds. */
async function soon(holds) {
  for (let i = 0; i < 600 && !holds(); i++) await frame();
  return holds();
}

/** The role and the true size of each picture in sight, once it has loaded. */
async function pictures() {
  const shown = [...document.images].filter((image) => image.checkVisibility());
  await Promise.all(shown.map((image) => image.decode()));
  return shown.map((image) => `${image.alt} ${image.naturalWidth}x${image.naturalHeight}`).join();
}

/** How many marks of regions each pane shows at a size that can be seen. */
function marks(selector = ".region") {
  const isSeen = (mark, pane) => mark.width >= 16 && mark.top < pane.bottom && mark.bottom > pane.top && mark.left < pane.right && mark.right > pane.left;
  const count = (figure) => [...figure.querySelectorAll(selector)].filter((mark) => isSeen(mark.getBoundingClientRect(), figure.getBoundingClientRect())).length;
  return all("figure:not([hidden])").map(count);
}
