// The clock of a SparkJob: what it shows, and the steps that move it.

/** @import { Clock, UserStep } from "./view" */
import { announce, byId, enable, onPress } from "./dom.js";

const time = /** @type {HTMLInputElement} */ (byId("time"));

/** @param {(step: UserStep) => void} take */
export function listenToClock(take) {
  time.addEventListener("change", () => take({ setTime: time.value }));
  onPress("wait", () => take("wait"));
  for (const [id, minutes] of Object.entries({ "ten-minutes": 10, hour: 60, day: 24 * 60 })) {
    onPress(id, () => take({ advance: minutes }));
  }
}

/** @param {Clock | null | undefined} clock */
export function drawClock(clock) {
  byId("clock").hidden = !clock;
  if (!clock) return;
  // What could not be read stays, to be mended.
  if (!clock.problem) time.value = clock.now;
  time.setAttribute("aria-invalid", String(Boolean(clock.problem)));
  const [offer, at] = clock.next ?? [];
  byId("wait").textContent = offer?.label ?? "Nothing due";
  enable("wait", offer);
  // In the job's zone, whose offset there is no room to repeat.
  const local = at?.slice(0, "2026-12-24T02:00:00".length).replace("T", " ");
  announce(byId("clock-note"), clock.problem ?? (local ? `at ${local}` : ""));
}
