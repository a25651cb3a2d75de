import { Problem } from "../errors.js";

const INSECURE =
  "Browsers allow the microphone only on secure pages. Open this page over HTTPS, or on localhost.";
const UNSUPPORTED = "This browser can’t place calls. Try a recent Chrome, Edge, Firefox or Safari.";
const UNUSABLE =
  "The microphone could not be started. Close other apps that use it, then try again.";

/** @type {Record<string, string>} */
const FAILURES = {
  NotAllowedError:
    "The microphone is blocked. Allow it for this site, from the icon beside the address, then try again.",
  NotFoundError: "No microphone was found. Connect one, then try again.",
};

const DEVICE_KEY = "microphone";

/**
 * Calls use the device that the participant chose during the check, even after a reload.
 * @param {string} deviceId
 */
export function chooseMicrophone(deviceId) {
  sessionStorage.setItem(DEVICE_KEY, deviceId);
}

export async function listMicrophones() {
  const devices = await navigator.mediaDevices.enumerateDevices();
  return devices.filter((device) => device.kind === "audioinput");
}

/**
 * @param {MediaTrackConstraints} processing
 * @returns {Promise<MediaStream>}
 */
export async function openMicrophone(processing = { echoCancellation: true }) {
  if (!window.isSecureContext) throw new Problem(INSECURE);
  if (!navigator.mediaDevices || !window.RTCPeerConnection) throw new Problem(UNSUPPORTED);
  const chosen = sessionStorage.getItem(DEVICE_KEY);
  // Chromium ignores a device that is only preferred, so insist, and fall back below.
  const audio = { ...processing, ...(chosen && { deviceId: { exact: chosen } }) };
  try {
    return await navigator.mediaDevices.getUserMedia({ audio });
  } catch (cause) {
    const name = cause instanceof Error ? cause.name : "";
    if (chosen && name !== "NotAllowedError") {
      sessionStorage.removeItem(DEVICE_KEY);
      return openMicrophone(processing);
    }
    throw new Problem(FAILURES[name] ?? UNUSABLE, { cause });
  }
}
