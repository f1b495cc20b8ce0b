// The script of the sandboxed frame. It passes the player's requests to the worker that runs a game's
// own viewer, and builds the answers from harmless elements. No code of the viewer's runs here.

/**
 * @typedef {object} Request
 * @property {{script: string, replay: string}} [start] viewer.js in base64, and the replay's JSON; in the first only
 * @property {number} index
 * @property {number} progress
 * @property {number} [picked] the seat to pick out
 */

/**
 * @typedef {object} Answer
 * @property {number} height
 * @property {Float32Array} [seconds] of each event, or 0; in the first only
 * @property {string} [title]
 * @property {string} [column]
 * @property {(string | undefined)[]} statuses
 */

/** @typedef {{answer?: Answer, error?: string, pressed?: true, stale?: true}} Report */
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
 * @returns {{built: ParentNode, handlers: Map<Element, number>}} with the number of each element's onclick, in the order of the document
 */
function build(drawing) {
  let { parts, characters } = limits;
  const handlers = new Map();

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
      handlers.set(made, handler);
      if (tag !== "button" && !made.hasAttribute("tabindex")) made.setAttribute("tabindex", "0");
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

  return { built: append(document.createDocumentFragment(), drawing, 0), handlers };
}

/**
 * Hears presses on drawings that may be replaced at any moment. A browser makes no click of a press and a
 * release on different elements, so this listens to those, and to the keys, on the window.
 * @param {(handlers: number[]) => void} pressed gets the handlers of the element and of those around it
 */
function listenForPresses(pressed) {
  /** @type {Map<Element, number>} */
  let handlers = new Map();
  let isDown = false;

  /** @param {Element | null} element */
  function press(element) {
    const found = [];
    for (; element; element = element.parentElement) found.push(handlers.get(element));
    pressed(found.filter((handler) => handler !== undefined));
  }

  addEventListener("pointerdown", ({ button }) => (isDown = button === 0));
  addEventListener("pointerup", ({ x, y }) => {
    // A finger's events go to the element that it first touched, which may be gone.
    if (isDown) press(document.elementFromPoint(x, y));
    isDown = false;
  });
  addEventListener("keydown", (event) => {
    const focused = document.activeElement ?? document.body;
    // A button makes its own click of Enter at once. For Space it would wait for the key's release.
    const presses = event.key === " " || (event.key === "Enter" && !focused.matches("button"));
    if (!presses || !handlers.has(focused)) return;
    event.preventDefault();
    press(focused);
  });
  // That click comes without a pointer, as does a screen reader's.
  addEventListener("click", ({ detail, target }) => detail === 0 && target instanceof Element && press(target));

  /**
   * Shows a new drawing, and moves the focus to the element that takes the focused one's place.
   * @param {ReturnType<typeof build>} next
   */
  return (next) => {
    const focused = document.hasFocus() ? [...handlers.keys()].indexOf(document.activeElement ?? document.body) : -1;
    document.body.replaceChildren(next.built);
    handlers = next.handlers;
    /** @type {HTMLElement | undefined} */ ([...handlers.keys()][focused])?.focus({ preventScroll: true });
  };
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
  // A hidden frame has no width, and a canvas without one cannot be shown. So it keeps the last.
  let width = 300;

  /** @param {Report} message */
  const report = (message) => player.postMessage(message);
  /** @param {unknown} reason */
  const fail = (reason) => {
    worker.terminate();
    report({ error: String(reason).slice(0, limits.error) });
  };

  /** @type {number[]} The handlers to call before the next drawing. */
  const clicked = [];
  const replace = listenForPresses((handlers) => {
    if (clicked.push(...handlers) > 0) report({ stale: true });
  });

  /** @param {Partial<Answer> & {error?: string, style?: unknown, drawing: Drawing[]}} data */
  function show({ error, style, drawing, seconds, title, column, statuses = [] }) {
    if (error !== undefined) throw new Error(error);
    if (!pending) throw new Error("it sent a message that nobody had asked for");
    if (pending.start && typeof style === "string") {
      const sheet = new CSSStyleSheet();
      sheet.replaceSync(style.slice(0, limits.characters));
      document.adoptedStyleSheets = [sheet];
    }
    replace(build(drawing));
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
    width = innerWidth || width;
    worker.postMessage({ ...data, ...palette, width, clicked: clicked.splice(0) });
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
