import { clamp } from "./numbers.js";

const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** A position in a match, which moves by itself while playing. */
export class Clock {
  index = 0;
  progress = 1;
  speed = 1;
  playing = false;
  #frame = 0;

  /**
   * @param {number} count of events
   * @param {(index: number) => number} seconds that an event takes
   * @param {() => void} changed
   */
  constructor(count, seconds, changed) {
    this.last = count - 1;
    this.seconds = seconds;
    this.changed = changed;
  }

  /** How far to draw the current event: wholly, for those who asked for less motion. */
  get shownProgress() {
    return stillness.matches ? 1 : this.progress;
  }

  /**
   * Stops at an event.
   * @param {number} index
   */
  seek(index) {
    cancelAnimationFrame(this.#frame);
    this.playing = false;
    this.index = clamp(index, 0, this.last);
    this.progress = 1;
    this.changed();
  }

  pause() {
    this.seek(this.index);
  }

  /** Pauses, or plays on; from the start, if the match is over. */
  toggle() {
    if (this.playing) {
      this.pause();
      return;
    }
    if (this.index === this.last) this.index = 0;
    if (this.index === 0) this.progress = 0;
    this.playing = true;
    this.changed();
    this.#schedule(performance.now());
  }

  /** @param {number} previous the time of the last frame */
  #schedule(previous) {
    this.#frame = requestAnimationFrame((now) => {
      // A hidden tab gets no frames, and should resume where it was.
      this.#advance(clamp((now - previous) / 1000, 0, 0.25) * this.speed);
      this.changed();
      if (this.playing) this.#schedule(now);
    });
  }

  /** @param {number} elapsed seconds */
  #advance(elapsed) {
    this.progress += elapsed / this.seconds(this.index);
    while (this.progress > 1 && this.index < this.last) {
      const spare = (this.progress - 1) * this.seconds(this.index);
      this.index++;
      this.progress = spare / this.seconds(this.index);
    }
    if (this.progress >= 1 && this.index === this.last) {
      this.progress = 1;
      this.playing = false;
    }
  }
}
