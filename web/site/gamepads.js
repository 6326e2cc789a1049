// The host's gamepads. The Gamepad API has no events for buttons, so it is polled while a pad is plugged in.

/** A stick at rest is seldom exactly in the middle. */
const DEAD_ZONE = 0.1;
const STEPS = 100;

/** The API is missing on a site without HTTPS, and refuses in a frame that is not allowed to use it. */
function connectedPads() {
  try {
    return navigator.getGamepads().flatMap((pad) => (pad?.connected ? [pad] : []));
  } catch {
    return [];
  }
}

/** @param {Gamepad} pad */
function stateOf({ buttons, axes }) {
  const tilt = (axis = 0) => (Math.abs(axis) > DEAD_ZONE ? Math.round(axis * STEPS) / STEPS : 0);
  return { pressed: buttons.flatMap(({ pressed }, index) => (pressed ? [index] : [])), stick: [tilt(axes[0]), tilt(axes[1])] };
}

/** @param {import("./runner.js").Runner} runner */
export function attachGamepads(runner) {
  let sent = "[]";
  let frame = 0;
  const poll = () => {
    // Every frame of a page sees the pads, but only the one with the focus is being played.
    const isPlayed = document.hasFocus() && !runner.isPaused;
    const pads = connectedPads().map((pad) => (isPlayed ? stateOf(pad) : { pressed: [], stick: [0, 0] }));
    const state = JSON.stringify(pads);
    frame = pads.length || !runner.isStarted ? requestAnimationFrame(poll) : 0;
    if (state !== sent && runner.isStarted) {
      sent = state;
      runner.send("pads", { pads });
    }
  };
  addEventListener("gamepadconnected", () => frame || poll());
  poll();
}
