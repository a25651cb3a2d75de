/**
 * As 16-bit mono.
 * @param {AudioBuffer} buffer
 * @param {number} rate
 */
export async function asPcm(buffer, rate) {
  const resampler = new OfflineAudioContext(1, Math.round(buffer.duration * rate), rate);
  const source = new AudioBufferSourceNode(resampler, { buffer });
  source.connect(resampler.destination);
  source.start();
  const samples = (await resampler.startRendering()).getChannelData(0);
  return Int16Array.from(samples, (sample) => 32767 * Math.max(-1, Math.min(1, sample))).buffer;
}

/**
 * @param {ArrayBuffer} pcm
 * @param {number} rate
 */
export function asWav(pcm, rate) {
  const format = [
    new Uint32Array([16]),
    new Uint16Array([1, 1]),
    new Uint32Array([rate, 2 * rate]),
  ];
  const header = ["RIFF", new Uint32Array([36 + pcm.byteLength]), "WAVEfmt ", ...format];
  const data = [new Uint16Array([2, 16]), "data", new Uint32Array([pcm.byteLength]), pcm];
  return new Blob([...header, ...data], { type: "audio/wav" });
}
