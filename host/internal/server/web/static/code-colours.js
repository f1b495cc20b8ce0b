// Splits a script into lines of coloured pieces, and draws them.

/** @typedef {{kind: string, text: string}} Piece */
/** @typedef {{indent: string, comment: string, opensBlock: RegExp, endsBlock?: RegExp, tokens: RegExp}} Syntax */

/**
 * Makes one pattern, whose groups are named for the kinds of piece. The earlier of two wins.
 * @param {Record<string, RegExp>} kinds
 */
function anyOf(kinds) {
  const groups = Object.entries(kinds).map(([kind, pattern]) => `(?<${kind}>${pattern.source})`);
  // A word of no kind is taken whole, so that nothing matches inside it.
  return new RegExp(`${groups.join("|")}|[\\w$]+`, "g");
}

/** @param {string} list */
const words = (list) => new RegExp(`(?<![.$])\\b(?:${list.trim().split(/\s+/).join("|")})\\b`);

const number = /\b(?:0[xob][\da-fA-F_]+|\d[\d_]*(?:\.[\d_]*)?(?:[eE][+-]?\d+)?)n?/;
const quoted = /"(?:\\[\s\S]|[^"\\\n])*"?|'(?:\\[\s\S]|[^'\\\n])*'?/.source;

/** @type {Record<string, Syntax>} */
const syntaxes = {
  python: {
    indent: "    ",
    comment: "#",
    opensBlock: /^[^#]*[:([{]\s*(#.*)?$/,
    endsBlock: /^\s*(return|pass|break|continue|raise)\b/,
    tokens: anyOf({
      comment: /#.*/,
      string: new RegExp(`(?:\\b[rRbBfFuU]{1,2})?(?:"""[\\s\\S]*?(?:"""|$)|'''[\\s\\S]*?(?:'''|$)|${quoted})`),
      keyword: words(`and as assert async await break class continue def del elif else except finally for from
        global if import in is lambda nonlocal not or pass raise return try while with yield`),
      constant: new RegExp(`${words("True False None").source}|${number.source}`),
      call: /@\w+|\w+(?=\()/,
    }),
  },
  javascript: {
    indent: "  ",
    comment: "//",
    opensBlock: /[([{]\s*(\/\/.*)?$/,
    tokens: anyOf({
      comment: /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/,
      string: new RegExp(`\`(?:\\\\[\\s\\S]|[^\`\\\\])*\`?|${quoted}`),
      keyword: words(`async await break case catch class const continue default delete do else export extends finally
        for from function if import in instanceof let new of return static switch this throw try typeof var while yield`),
      constant: new RegExp(`${words("true false null undefined NaN Infinity").source}|${number.source}`),
      call: /[\w$]+(?=\()/,
    }),
  },
};

/**
 * An added language gets what most languages share.
 * @param {string} language
 * @param {string} comment what begins one
 * @returns {Syntax}
 */
export function syntaxOf(language, comment) {
  if (Object.hasOwn(syntaxes, language)) return syntaxes[language];
  const tokens = anyOf({
    comment: new RegExp(`${comment.replace(/[^\w\s]/g, "\\$&")}.*`),
    string: new RegExp(quoted),
    constant: number,
    call: /\w+(?=\()/,
  });
  return { indent: "  ", comment, opensBlock: /([([{]|\b(do|then|else))\s*$/, tokens };
}

/**
 * @param {string} source
 * @param {Syntax} syntax
 */
function colour(source, syntax) {
  /** @type {Piece[][]} */
  const lines = [[]];
  /** @type {(kind: string, text: string) => void} */
  const add = (kind, text) => {
    text.split("\n").forEach((part, i) => {
      if (i > 0) lines.push([]);
      if (part) lines[lines.length - 1].push({ kind, text: part });
    });
  };
  let done = 0;
  for (const { 0: text, index, groups = {} } of source.matchAll(syntax.tokens)) {
    const kind = Object.keys(groups).find((name) => groups[name] !== undefined);
    if (!kind) continue;
    add("", source.slice(done, index));
    add(kind, text);
    done = index + text.length;
  }
  add("", source.slice(done));
  return lines;
}

/** @param {Piece[]} pieces */
function drawLine(pieces) {
  const line = document.createElement("div");
  for (const { kind, text } of pieces) {
    line.append(kind ? Object.assign(document.createElement("span"), { className: kind, textContent: text }) : text);
  }
  return line;
}

/**
 * Empties an element, and returns a function that shows source in it: a child for each line.
 * It redraws only the lines that have changed, so typing stays quick in a long file.
 * @param {HTMLElement} element
 * @param {Syntax} syntax
 */
export function createPainter(element, syntax) {
  /** @type {string[]} */
  let drawn = [];
  element.replaceChildren();
  return (/** @type {string} */ source) => {
    const lines = colour(source, syntax);
    const wanted = lines.map((pieces) => JSON.stringify(pieces));
    const shared = Math.min(drawn.length, wanted.length);
    let head = 0;
    let tail = 0;
    while (head < shared && drawn[head] === wanted[head]) head++;
    while (head + tail < shared && drawn.at(-1 - tail) === wanted.at(-1 - tail)) tail++;

    const children = [...element.children];
    for (const stale of children.slice(head, drawn.length - tail)) stale.remove();
    const fresh = document.createDocumentFragment();
    for (const pieces of lines.slice(head, lines.length - tail)) fresh.append(drawLine(pieces));
    element.insertBefore(fresh, children[drawn.length - tail] ?? null);
    drawn = wanted;
  };
}
