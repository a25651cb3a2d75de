/**
 * How the server's audio has reached this browser so far. What a browser does not know is left out.
 * @param {RTCStatsReport} report
 * @returns {Record<string, number | undefined>}
 */
export function receptionFigures(report) {
  /** @type {any[]} */
  const entries = [];
  report.forEach((entry) => {
    entries.push(entry);
  });
  const audio = entries.find(({ type }) => type === "inbound-rtp") ?? {};
  const route = entries.find(({ type, nominated }) => type === "candidate-pair" && nominated) ?? {};
  return {
    received_packets: audio.packetsReceived,
    lost_packets: audio.packetsLost,
    samples: audio.totalSamplesReceived,
    concealed_samples: audio.concealedSamples,
    silent_concealed_samples: audio.silentConcealedSamples,
    jitter_ms: milliseconds(audio.jitter),
    buffer_ms: milliseconds(audio.jitterBufferDelay / audio.jitterBufferEmittedCount),
    round_trip_ms: milliseconds(route.totalRoundTripTime / route.responsesReceived),
  };
}

/** @param {number} seconds */
function milliseconds(seconds) {
  return Number.isFinite(seconds) ? Math.round(1000 * seconds) : undefined;
}
