// A setting shows at once, as an attribute of the root element; htmx saves it meanwhile.
import { closest, one } from "./dom.js";

document.addEventListener("change", (event) => {
  const input = event.target;
  if (!(input instanceof HTMLInputElement) || !closest(event, "[data-preferences]")) return;
  const attribute = `data-${input.name.replaceAll("_", "-")}`;
  if (input.checked) document.documentElement.setAttribute(attribute, input.value);
  else document.documentElement.removeAttribute(attribute);
});

document.addEventListener("htmx:afterRequest", (event) => {
  const form = closest(event, "[data-preferences]");
  if (form && event instanceof CustomEvent) {
    one(form, "[data-failure]").hidden = Boolean(event.detail.successful);
  }
});
