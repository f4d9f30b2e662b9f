// What the tests of diff_report.rs do to a report's page.
const one = (id) => document.getElementById(id);
const text = (id) => one(id).textContent;
const names = () => [...document.querySelectorAll(".row > :first-child")].map((name) => name.textContent);
const click = (selector) => document.querySelector(selector).click();
const press = (key) => document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));

function type(words) {
  one("search").value = words;
  one("search").dispatchEvent(new Event("input"));
}

/** The role and the true width of each picture in sight, once it has loaded. */
async function pictures() {
  const shown = [...document.images].filter((image) => image.checkVisibility());
  await Promise.all(shown.map((image) => image.complete || new Promise((done) => (image.onload = image.onerror = done))));
  return shown.filter((image) => image.naturalWidth > 0).map((image) => `${image.alt} ${image.naturalWidth}`);
}

async function drive(script) {
  const result = document.createElement("result");
  const json = JSON.stringify(await script().catch(String));
  result.textContent = json.replace(/[<>&]/g, (mark) => `\\u00${mark.charCodeAt(0).toString(16)}`);
  document.body.replaceChildren(result);
}
