// A word, an address or a real number, cut into named runs of bits.
export interface BitRun {
  readonly name: string;
  /** Its highest and lowest bits. */
  readonly high: number;
  readonly low: number;
  readonly bits: string;
  readonly value: number;
}

export interface BitField extends BitRun {
  readonly meaning: string;
}

/** `widths` are in order from the highest bit down. A run of no bits is left out. */
export function cutBits(digits: string, widths: Readonly<Record<string, number>>): BitRun[] {
  let end = 0;
  return Object.entries(widths).flatMap(([name, width]) => {
    const bits = digits.slice(end, (end += width));
    const low = digits.length - end;
    return width > 0 ? { name, high: low + width - 1, low, bits, value: parseInt(bits, 2) } : [];
  });
}

export const withMeaning = (run: BitRun, meaning: string): BitField => ({ ...run, meaning });
