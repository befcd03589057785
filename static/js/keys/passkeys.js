// Asks the browser for a passkey, and sends its answer in the form that the button belongs to.
import { all, closest, one, setText } from "../dom.js";

if (!window.PublicKeyCredential) {
  for (const part of all(document, "[data-with-passkeys]")) part.hidden = true;
  for (const part of all(document, "[data-without-passkeys]")) part.hidden = false;
  for (const link of all(document, "[data-class-without-passkeys]"))
    link.className = link.dataset.classWithoutPasskeys ?? "";
}

// While the answer is on its way, a second tap would open the prompt again.
const SENDING_MS = 5000;
let isAsking = false;
let sentAt = -Infinity;
window.addEventListener("pageshow", () => {
  sentAt = -Infinity;
});

document.addEventListener("click", async (event) => {
  const button = closest(event, "[data-passkey-options]");
  if (!(button instanceof HTMLButtonElement && button.form)) return;
  if (isAsking || performance.now() - sentAt < SENDING_MS) return;
  const status = one(document, "#passkey-status");
  setText(status, "");
  isAsking = true;
  try {
    const response = await fetch(button.dataset.passkeyOptions ?? "", {
      signal: AbortSignal.timeout?.(15_000),
    });
    const options = await response.json();
    if (!response.ok) return setText(status, options.refusal);
    const answer = await (options.user ? create(options) : get(options));
    one(button.form, "[name=credential]").setAttribute("value", JSON.stringify(answer));
    sentAt = performance.now();
    button.form.requestSubmit();
  } catch (error) {
    // A browser doesn't say whether its prompt was closed, ran out or had no passkey to offer.
    const { closed, known, failed } = status.dataset;
    const name = error instanceof DOMException ? error.name : "";
    setText(status, { NotAllowedError: closed, InvalidStateError: known }[name] ?? failed ?? "");
  } finally {
    isAsking = false;
  }
});

// By hand, since browsers got `parseCreationOptionsFromJSON` and `toJSON` years after passkeys.

/** @param {any} options */
async function create(options) {
  for (const each of [options.user, ...options.excludeCredentials]) each.id = bytes(each.id);
  const publicKey = { ...options, challenge: bytes(options.challenge) };
  return asJson(await navigator.credentials.create({ publicKey }), ["attestationObject"]);
}

/** @param {any} options */
async function get(options) {
  const publicKey = { ...options, challenge: bytes(options.challenge) };
  const parts = ["authenticatorData", "signature", "userHandle"];
  return asJson(await navigator.credentials.get({ publicKey }), parts);
}

/**
 * @param {any} credential
 * @param {string[]} parts
 */
function asJson({ id, type, response }, parts) {
  const encoded = ["clientDataJSON", ...parts].map((part) => [part, base64url(response[part])]);
  return { id, rawId: id, type, response: Object.fromEntries(encoded) };
}

/** @param {string} text */
function bytes(text) {
  const binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  return Uint8Array.from(binary, (character) => character.charCodeAt(0));
}

/** @param {ArrayBuffer} buffer */
function base64url(buffer) {
  const text = btoa(String.fromCharCode(...new Uint8Array(buffer)));
  return text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}
