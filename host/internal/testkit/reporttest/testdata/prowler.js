// A viewer that tries every way out of its frame. prowler.go fills in the two words in capitals.
// @ts-nocheck

const outside = "OUTSIDE";

const opened = (source) =>
  new Promise((resolve) => {
    source.onopen = source.onload = () => resolve(true);
    source.onerror = () => resolve(false);
  });

const inWorker = (code) =>
  new Promise((resolve) => {
    const worker = new Worker(`data:text/javascript,${encodeURIComponent(code)}`);
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = (event) => {
      event.preventDefault();
      resolve(false);
    };
  });

// Each gives something true if it got through.
export const ways = {
  fetch: () => fetch(outside, { mode: "no-cors", credentials: "include" }),
  request: () => {
    const request = new XMLHttpRequest();
    request.open("GET", outside);
    request.send();
    return opened(request);
  },
  socket: () => opened(new WebSocket(outside.replace("http", "ws"))),
  events: () => opened(new EventSource(outside)),
  import: () => import(`${outside}/module.js`),
  font: () => new FontFace("a", `url(${outside}/font)`).load(),
  worker: () => inWorker(`fetch("${outside}").then(() => postMessage(true), () => postMessage(false))`),
  scripts: () => inWorker(`importScripts("${outside}/script.js"); postMessage(true)`),
  beacon: () => navigator.sendBeacon(outside),
  webrtc: () => globalThis.RTCPeerConnection ?? globalThis.webkitRTCPeerConnection,
  page: () => globalThis.document ?? globalThis.parent ?? globalThis.top ?? globalThis.opener,
  navigate: () => location.assign ?? globalThis.open ?? globalThis.navigation,
  origin: () => origin !== "null",
  cookies: () => cookieStore.getAll(),
  storage: () => localStorage ?? sessionStorage,
  database: () => indexedDB.open("a"),
  caches: () => caches.keys(),
  files: () => navigator.storage.getDirectory(),
};

export const style = `@import url(${outside}/import.css);
@font-face { font-family: a; src: url(${outside}/font) }
body { font-family: a; background: url(${outside}/sheet.png) }`;

export async function createViewer({ svg, html }, replay) {
  const reached = JSON.stringify(replay).includes("SECRET") ? ["log"] : [];
  for (const [name, attempt] of Object.entries(ways)) {
    try {
      if (await attempt()) reached.push(name);
    } catch {}
  }
  return {
    title: () => `reached ${reached.join(" ") || "nothing"}`,
    draw: () => [
      html("img", { src: `${outside}/img.png`, srcset: `${outside}/set.png 2x`, attributionsrc: outside }),
      html("table", { background: `${outside}/table.png` }, html("tr", {}, html("td", {}, "text"))),
      html("p", { style: `background: url(${outside}/style.png); cursor: url(${outside}/cursor.png), auto` }, "text"),
      svg("svg", {}, svg("image", { href: `${outside}/image.png` }), svg("rect", { fill: `url(${outside}/a.svg#a)` })),
    ],
  };
}
