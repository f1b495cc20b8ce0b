/** @typedef {((...values: any[]) => unknown) & { listener?: Function }} Listener */

/** @type {WeakMap<object, Map<unknown, Listener[]>>} Kept outside, so that util.inherits needs no constructor. */
const tables = new WeakMap();

/** @param {object} emitter */
function tableOf(emitter) {
  if (!tables.has(emitter)) tables.set(emitter, new Map());
  return /** @type {Map<unknown, Listener[]>} */ (tables.get(emitter));
}

export class Emitter {
  /** @param {unknown} event */
  listeners(event) {
    return tableOf(this).get(event) ?? [];
  }
  /** @param {unknown} event */
  listenerCount(event) {
    return this.listeners(event).length;
  }
  /** @param {unknown} event @param {Listener} listener */
  on(event, listener) {
    tableOf(this).set(event, [...this.listeners(event), listener]);
    return this;
  }
  /** @param {unknown} event @param {Listener} listener */
  prependListener(event, listener) {
    tableOf(this).set(event, [listener, ...this.listeners(event)]);
    return this;
  }
  /** @param {unknown} event @param {Listener} listener */
  once(event, listener) {
    /** @type {Listener} */
    const first = (...values) => {
      this.off(event, first);
      return listener.apply(this, values);
    };
    return this.on(event, Object.assign(first, { listener }));
  }
  /** @param {unknown} event @param {Listener} listener */
  off(event, listener) {
    const at = this.listeners(event).findLastIndex((each) => each === listener || each.listener === listener);
    if (at >= 0) tableOf(this).set(event, this.listeners(event).toSpliced(at, 1));
    return this;
  }
  /** @param {unknown} [event] */
  removeAllListeners(event) {
    if (event === undefined) tables.delete(this);
    else tableOf(this).delete(event);
    return this;
  }
  /** @param {unknown} event @param {unknown[]} values */
  emit(event, ...values) {
    const listeners = this.listeners(event);
    if (event === "error" && listeners.length === 0) throw values[0];
    for (let i = 0; i < listeners.length; i++) listeners[i].apply(this, values);
    return listeners.length > 0;
  }
  setMaxListeners() {
    return this;
  }
}
Object.assign(Emitter.prototype, { addListener: Emitter.prototype.on, removeListener: Emitter.prototype.off });

/**
 * Gives an event's values one at a time, until another event ends them.
 * @param {Emitter} emitter
 * @param {string} event
 * @param {string} last
 */
export function iterate(emitter, event, last) {
  /** @type {unknown[]} */
  const values = [];
  /** @type {((result: object) => void)[]} */
  const waiting = [];
  let done = false;
  const settle = () => {
    while (waiting.length > 0 && (values.length > 0 || done)) {
      waiting.shift()?.({ done: values.length === 0, value: values.shift() });
    }
  };
  /** @param {unknown} value */
  const take = (value) => {
    values.push(value);
    settle();
  };
  const end = async () => {
    done = true;
    emitter.off(event, take);
    settle();
    return { done };
  };
  emitter.on(event, take).once(last, end);
  const next = () =>
    new Promise((resolve) => {
      waiting.push(resolve);
      settle();
    });
  const iterator = { next, return: end, [Symbol.asyncIterator]: () => iterator };
  return iterator;
}

// Older code calls it without new, which a class does not allow.
function EventEmitter() {}

export default Object.assign(EventEmitter, {
  prototype: Emitter.prototype,
  EventEmitter,
  /** @param {Emitter} emitter @param {unknown} event */
  once: (emitter, event) => new Promise((resolve) => emitter.once(event, (...values) => resolve(values))),
});
