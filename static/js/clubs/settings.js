// Keeps the fields of a club's settings in line with what is saved, unless they have been edited.
// They lie outside the live regions, since a push would replace them under the player's fingers.
import { one } from "../dom.js";

const form = one(document, ".club-settings");
const region = one(form, "#club-saved");
let earlier = form.dataset; // As the page was drawn.

function follow() {
  const saved = one(region, "span").dataset;
  for (const input of form.querySelectorAll("input")) {
    if (input.value === earlier[input.name]) input.value = saved[input.name] ?? input.value;
  }
  earlier = saved;
  for (const mark of ["hidden", "disabled"]) {
    one(form, "fieldset").toggleAttribute(mark, !("isOwner" in saved));
  }
}

new MutationObserver(follow).observe(region, { childList: true });
follow(); // A push may have come before this script.
