// The generator that MARS gets from Java, so that a seeded program draws the same numbers here.

const HALF = 2 ** 24;
const MULTIPLIER = 0x5_deec_e66d;
const [MULTIPLIER_HIGH, MULTIPLIER_LOW] = [Math.floor(MULTIPLIER / HALF), MULTIPLIER % HALF];
const INCREMENT = 11;

export class JavaRandom {
  // The 48 bits of state are in two halves, whose products a double holds exactly.
  private high: number;
  private low: number;

  constructor(seed: bigint) {
    const state = Number(BigInt.asUintN(48, seed ^ BigInt(MULTIPLIER)));
    [this.high, this.low] = [Math.floor(state / HALF), state % HALF];
  }

  copy(): JavaRandom {
    return Object.assign(new JavaRandom(0n), this);
  }

  /** The top `count` bits of the next state, unsigned. */
  bits(count: number): number {
    const low = this.low * MULTIPLIER_LOW + INCREMENT;
    this.high = (this.high * MULTIPLIER_LOW + this.low * MULTIPLIER_HIGH + Math.floor(low / HALF)) & (HALF - 1);
    this.low = low & (HALF - 1);
    return ((this.high << 8) | (this.low >>> 16)) >>> (32 - count);
  }

  below(bound: number): number {
    if ((bound & (bound - 1)) === 0) return Math.floor((bound * this.bits(31)) / 2 ** 31);
    for (;;) {
      const draw = this.bits(31);
      const value = draw % bound;
      // The last, partial run of values would favour the small ones.
      if (draw - value + bound - 1 < 2 ** 31) return value;
    }
  }

  single(): number {
    return this.bits(24) / 2 ** 24;
  }

  double(): number {
    return (this.bits(26) * 2 ** 27 + this.bits(27)) / 2 ** 53;
  }
}

/** Close seeds give Java's generator close first draws, so both numbers go through SplitMix64's mixer. */
export function streamSeed(seed: bigint, stream: number): bigint {
  return mix(mix(seed) + BigInt(stream));
}

function mix(value: bigint): bigint {
  let z = BigInt.asUintN(64, value + 0x9e37_79b9_7f4a_7c15n);
  z = BigInt.asUintN(64, (z ^ (z >> 30n)) * 0xbf58_476d_1ce4_e5b9n);
  z = BigInt.asUintN(64, (z ^ (z >> 27n)) * 0x94d0_49bb_1331_11ebn);
  return z ^ (z >> 31n);
}
