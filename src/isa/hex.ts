/** The digits of a value's low 32 bits. */
export function hexDigits(value: number, digits = 8): string {
  return (value >>> 0).toString(16).padStart(digits, "0");
}

export function hex(value: number): string {
  return `0x${hexDigits(value)}`;
}

export function binaryDigits(value: number): string {
  return (value >>> 0).toString(2).padStart(32, "0");
}
