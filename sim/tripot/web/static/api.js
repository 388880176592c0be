// Talking to the server, and telling of trouble.

import { button, h, show } from "./dom.js";

const MAX_FILE_BYTES = 3_000_000;

export async function ask(name, fields = {}) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(fields) };
  const response = await fetch(`api/${name}`, request).catch(() => {
    throw new Error("The server does not answer. Start tripot serve again, then reload: no game is lost.");
  });
  const reply = await response.json().catch(() => ({ error: "The server failed. The terminal tells more." }));
  if (!response.ok) throw new Error(reply.error);
  return reply;
}

/** A file, as a request takes it. */
export async function upload(game, file) {
  if (file.size > MAX_FILE_BYTES) throw new Error(`${file.name} is larger than the page's limit of 3 MB.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const data = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return { game, name: file.name, data };
}

/** Excel reads CSV as UTF-8 only after a byte order mark. */
export function download(game, name, text) {
  const mark = name.endsWith(".csv") && !text.startsWith("\ufeff") ? "\ufeff" : "";
  const href = URL.createObjectURL(new Blob([mark, text], { type: "application/octet-stream" }));
  h("a", { download: game ? `${game.name.replace(/\.py$/, "")}-${name}` : name, href }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function clearTrouble() {
  show(document.getElementById("trouble"));
}

export function tellTrouble(error) {
  show(document.getElementById("trouble"), h("p", error.message), button("Close", clearTrouble));
}
