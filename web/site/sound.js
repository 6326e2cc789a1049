// Plays the speaker's samples. Buffers are queued as they arrive, and never pace the machine.

const SAMPLE_RATE = 48_000;
const FULL_SCALE = 32_768;
/** Playback starts after this delay, which covers the gap between two runs of the machine. */
const LATENCY_SECONDS = 0.07;
/** New samples are dropped while more than this much sound is queued. */
const MAX_QUEUED_SECONDS = 0.4;

export class Sound {
  /** @type {AudioContext | undefined} */
  context;
  isEnabled = true;
  /** When the queued sound ends, on the context's clock. */
  end = 0;

  /** A browser lets sound start only after a key or a click. */
  unlock() {
    this.context ??= new AudioContext({ sampleRate: SAMPLE_RATE });
    if (this.context.state !== "running") {
      this.context.resume();
    }
  }

  get isOn() {
    return this.isEnabled && this.context?.state === "running";
  }

  /**
   * @param {Uint8Array} bytes 16-bit little-endian samples.
   * @param {number} volume From 0 to 1.
   */
  play(bytes, volume) {
    const context = this.context;
    if (!context || bytes.length === 0) {
      return;
    }
    const samples = new Int16Array(bytes.slice().buffer);
    const isSilent = samples.every((sample) => sample === 0);
    const hasUnderrun = this.end < context.currentTime;
    if ((isSilent && hasUnderrun) || this.end > context.currentTime + MAX_QUEUED_SECONDS) {
      return;
    }
    if (hasUnderrun) {
      this.end = Math.ceil((context.currentTime + LATENCY_SECONDS) * SAMPLE_RATE) / SAMPLE_RATE;
    }
    if (!isSilent) {
      const buffer = context.createBuffer(1, samples.length, SAMPLE_RATE);
      buffer.copyToChannel(Float32Array.from(samples, (sample) => (sample * volume) / FULL_SCALE), 0);
      const source = new AudioBufferSourceNode(context, { buffer });
      source.connect(context.destination);
      source.start(this.end);
    }
    this.end += samples.length / SAMPLE_RATE;
  }
}
