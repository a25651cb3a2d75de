/** An audio worklet that passes the microphone's samples to the page. */

// TypeScript has no types for a worklet's globals.
const { AudioWorkletProcessor, registerProcessor } = /** @type {any} */ (globalThis);

class Tap extends AudioWorkletProcessor {
  /** @param {Float32Array[][]} inputs */
  process([input]) {
    if (input?.[0]) this.port.postMessage(input[0]);
    return true;
  }
}

registerProcessor("tap", Tap);
