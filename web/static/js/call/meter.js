import { create } from "../dom.js";

const BARS = 64;
const INTERVAL_MS = 70;
const FLOOR_DB = -58;
const CEILING_DB = -12;

/** A scrolling history of one stream's loudness. */
export class Meter {
  #bars = Array.from({ length: BARS }, () => create("i"));
  #stop = () => {};

  /** @param {HTMLElement} element */
  constructor(element) {
    element.replaceChildren(...this.#bars);
  }

  /**
   * @param {AudioContext} context
   * @param {MediaStream} stream
   */
  watch(context, stream) {
    this.#stop();
    const source = context.createMediaStreamSource(stream);
    const analyser = context.createAnalyser();
    source.connect(analyser);
    const samples = new Float32Array(analyser.fftSize);
    const levels = Array(BARS).fill(0);
    const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const interval = setInterval(() => {
      analyser.getFloatTimeDomainData(samples);
      const level = loudness(samples);
      levels.shift();
      levels.push(level);
      this.#draw(still ? levels.fill(level) : levels);
    }, INTERVAL_MS);
    this.#stop = () => {
      clearInterval(interval);
      source.disconnect();
    };
  }

  clear() {
    this.#stop();
    this.#stop = () => {};
    this.#draw([]);
  }

  /** @param {number[]} levels */
  #draw(levels) {
    for (const [i, bar] of this.#bars.entries()) {
      bar.style.setProperty("--level", (levels[i] ?? 0).toFixed(2));
    }
  }
}

/**
 * From 0 to 1, on a decibel scale so that a quiet voice still shows.
 * @param {Float32Array} samples
 */
function loudness(samples) {
  const power = samples.reduce((sum, sample) => sum + sample * sample, 0) / samples.length;
  const level = (10 * Math.log10(power) - FLOOR_DB) / (CEILING_DB - FLOOR_DB);
  return Math.min(1, Math.max(0, level));
}
