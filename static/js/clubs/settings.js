// Keeps the fields of a club's settings in line with what is saved, unless they have been edited.
// They lie outside the live regions, since a push would replace them under the player's fingers.
import { all, one } from "../dom.js";

const region = one(document, "#club-saved");
let earlier = saved();

new MutationObserver(() => {
  const current = saved();
  for (const input of region.closest("form")?.querySelectorAll("input") ?? []) {
    const value = current.get(input.name);
    if (value !== undefined && input.value === earlier.get(input.name)) input.value = value;
  }
  earlier = current;
  const owners = one(document, "#owners-fields");
  for (const mark of ["hidden", "disabled"]) {
    owners.toggleAttribute(mark, !region.querySelector("[data-is-owner]"));
  }
}).observe(region, { childList: true });

function saved() {
  return new Map(all(region, "[data-field]").map(({ dataset }) => [dataset.field, dataset.value]));
}
