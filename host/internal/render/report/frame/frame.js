// The script of the sandboxed frame. It passes the player's requests to the worker that runs a game's
// own viewer, and builds the answers from harmless elements. No code of the viewer's runs here.

/**
 * @typedef {object} Request
 * @property {{script: string, replay: string}} [start] viewer.js in base64, and the replay's JSON; in the first only
 * @property {number} index
 * @property {number} progress
 * @property {number} [picked] the seat to pick out
 * @property {number} [clicked] the handler to call first
 */

/**
 * @typedef {object} Answer
 * @property {number} height
 * @property {Float32Array} [seconds] of each event, or 0; in the first only
 * @property {string} [title]
 * @property {string} [column]
 * @property {(string | undefined)[]} statuses
 */

/** @typedef {{answer?: Answer, error?: string, clicked?: number, pressed?: true, stale?: true}} Report */
/** @typedef {{isSVG: boolean, tag: string, attributes: string[][], handler?: number, children: Drawing[]}} Shape */
/** @typedef {string | ImageBitmap | Shape} Drawing */
/** @typedef {Record<string, string | boolean>} Theme */

// None of these can navigate, run code, or make the browser connect ahead of time.
const svgTags = new Set(
  `svg g defs title desc path rect circle ellipse line polyline polygon text tspan textPath image marker pattern
  linearGradient radialGradient stop clipPath mask filter feDropShadow feGaussianBlur`.split(/\s+/),
);
const htmlTags = new Set(
  `div span p h3 h4 b i em strong small sub sup code pre bdi br hr ul ol li dl dt dd figure figcaption
  table caption thead tbody tfoot tr th td button img meter progress`.split(/\s+/),
);

const limits = { parts: 20_000, characters: 2_000_000, depth: 64, label: 60, error: 400, seats: 64 };
const colourCount = 10;
const themeColours = ["card", "sunken", "line", "strong-line", "ink", "muted", "accent", "good", "bad", "gold"];
const darkness = matchMedia("(prefers-color-scheme: dark)");

/** The page's colours in a form that a canvas takes too. */
function readColours() {
  const probe = document.documentElement.appendChild(document.createElement("span"));
  /** @param {string} name */
  const read = (name, classes = "") => {
    probe.className = classes;
    probe.style.color = `var(--${name})`;
    return getComputedStyle(probe).color;
  };
  const named = themeColours.map((name) => [name.replace("-line", "Line"), read(name)]);
  const colours = Array.from({ length: colourCount }, (_, seat) => read("seat", `colour-${seat}`));
  probe.remove();
  return { colours, theme: { dark: darkness.matches, ...Object.fromEntries(named) } };
}

/**
 * Builds a drawing, or throws if it is malformed or too large.
 * @param {Drawing[]} drawing
 * @param {(handler: number) => void} click
 */
function build(drawing, click) {
  let { parts, characters } = limits;

  /** @param {unknown} text */
  function spend(text) {
    if (typeof text !== "string") throw new Error("it sent something that is no drawing");
    characters -= text.length + 1;
    if (characters < 0) throw new Error(`it drew over ${limits.characters.toLocaleString("en")} characters`);
    return text;
  }

  /** @param {Shape} shape */
  function element({ isSVG, tag, attributes, handler }) {
    if (!(isSVG ? svgTags : htmlTags).has(tag)) throw new Error(`a viewer may not draw <${spend(tag)}>`);
    const made = isSVG ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
    for (const [name, value] of attributes) {
      if (/^on/i.test(spend(name))) throw new Error(`a viewer may not set ${name}; only onclick takes a function`);
      // The content security policy refuses the attribute, and allows the property.
      if (name === "style") made.style.cssText = spend(value);
      else made.setAttribute(name, spend(value));
    }
    if (typeof handler === "number") {
      // A browser drops the click if the picture is drawn again between press and release. A key's click has no detail.
      const target = /** @type {HTMLElement} */ (made);
      target.addEventListener("pointerup", ({ button }) => button === 0 && click(handler));
      target.addEventListener("click", ({ detail }) => detail === 0 && click(handler));
    }
    return made;
  }

  /**
   * @param {ParentNode} parent
   * @param {Drawing[]} children
   * @param {number} depth
   */
  function append(parent, children, depth) {
    if (depth > limits.depth) throw new Error(`it nested elements over ${limits.depth} deep`);
    for (const child of children) {
      if (--parts < 0) throw new Error(`it drew over ${limits.parts.toLocaleString("en")} elements and texts`);
      if (child instanceof ImageBitmap) {
        const canvas = Object.assign(document.createElement("canvas"), { width: child.width, height: child.height });
        canvas.getContext("bitmaprenderer")?.transferFromImageBitmap(child);
        parent.append(canvas);
      } else if (typeof child === "object") {
        append(parent.appendChild(element(child)), child.children, depth + 1);
      } else {
        parent.append(spend(child));
      }
    }
    return parent;
  }

  return append(document.createDocumentFragment(), drawing, 0);
}

/** @param {number | undefined} picked */
function pickOut(picked) {
  if (picked === undefined) return;
  for (const element of document.querySelectorAll("[data-seat]")) {
    element.classList.add(element.getAttribute("data-seat") === String(picked) ? "picked" : "faded");
  }
}

/** @param {unknown} value */
function label(value) {
  return typeof value === "string" || typeof value === "number" ? String(value).slice(0, limits.label) : undefined;
}

/** @param {MessagePort} player */
function serve(player) {
  const worker = new Worker(document.body.dataset.worker ?? "", { type: "module" });
  /** @type {Request | undefined} */
  let pending;
  let palette = readColours();
  let width = 0;

  /** @param {Report} message */
  const report = (message) => player.postMessage(message);
  /** @param {unknown} reason */
  const fail = (reason) => {
    worker.terminate();
    report({ error: String(reason).slice(0, limits.error) });
  };

  /** @param {Partial<Answer> & {error?: string, style?: unknown, drawing: Drawing[]}} data */
  function show({ error, style, drawing, seconds, title, column, statuses = [] }) {
    if (error !== undefined) throw new Error(error);
    if (!pending) throw new Error("it sent a message that nobody had asked for");
    if (pending.start && typeof style === "string") {
      const sheet = new CSSStyleSheet();
      sheet.replaceSync(style.slice(0, limits.characters));
      document.adoptedStyleSheets = [sheet];
    }
    document.body.replaceChildren(build(drawing, (clicked) => report({ clicked })));
    pickOut(pending.picked);
    const answer = {
      height: document.body.getBoundingClientRect().height,
      seconds: pending.start && seconds instanceof Float32Array ? seconds : undefined,
      title: label(title),
      column: label(column),
      statuses: Array.from({ length: limits.seats }, (_, seat) => label(statuses[seat])),
    };
    pending = undefined;
    report({ answer });
  }

  player.onmessage = ({ data }) => {
    pending = data;
    width = innerWidth;
    worker.postMessage({ ...data, ...palette, width });
  };
  worker.onmessage = ({ data }) => {
    try {
      show(data);
    } catch (error) {
      fail(error instanceof Error ? error.message : error);
    }
  };
  worker.onerror = (event) => {
    event.preventDefault();
    fail(event.message ?? "it could not be started");
  };
  darkness.addEventListener("change", () => {
    palette = readColours();
    report({ stale: true });
  });
  addEventListener("resize", () => innerWidth !== width && report({ stale: true }));
  addEventListener("pointerup", () => report({ pressed: true }));
}

addEventListener("message", ({ source, ports }) => {
  if (source === parent && ports.length === 1) serve(ports[0]);
});

export {};
