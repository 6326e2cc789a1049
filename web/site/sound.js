// The speaker. It never paces the machine: pieces are queued as they come.

const SAMPLE_RATE = 48_000;
const FULL_SCALE = 32_768;
/** A sound starts this late, which covers the gaps between two rounds. */
const LEAD_SECONDS = 0.07;
/** What would be heard later than this is dropped. */
const LATEST_SECONDS = 0.4;

export class Sound {
  /** @type {AudioContext | undefined} */
  context;
  isWanted = true;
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
    return this.isWanted && this.context?.state === "running";
  }

  /** @param {Uint8Array} bytes Samples of 16 bits, low byte first. */
  play(bytes) {
    const context = this.context;
    if (!context || bytes.length === 0) {
      return;
    }
    const samples = new Int16Array(bytes.slice().buffer);
    const isSilent = samples.every((sample) => sample === 0);
    const hasRunDry = this.end < context.currentTime;
    if ((isSilent && hasRunDry) || this.end > context.currentTime + LATEST_SECONDS) {
      return;
    }
    if (hasRunDry) {
      this.end = Math.ceil((context.currentTime + LEAD_SECONDS) * SAMPLE_RATE) / SAMPLE_RATE;
    }
    if (!isSilent) {
      const buffer = context.createBuffer(1, samples.length, SAMPLE_RATE);
      buffer.copyToChannel(Float32Array.from(samples, (sample) => sample / FULL_SCALE), 0);
      const source = new AudioBufferSourceNode(context, { buffer });
      source.connect(context.destination);
      source.start(this.end);
    }
    this.end += samples.length / SAMPLE_RATE;
  }
}
