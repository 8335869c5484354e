// MARS stores one byte for each character, which garbles everything above U+00FF. To keep its addresses and still
// print the right text, each such character borrows a byte from 128 to 255 that the program does not use.

const FIRST_HIGH_BYTE = 0x80;
const LAST_BYTE = 0xff;

export class CodePage {
  /** `characters` holds the code point given to each high byte so far. */
  constructor(private characters = new Map<number, number>()) {}

  /** The character's byte, or undefined when all 128 are taken. */
  encode(codePoint: number): number | undefined {
    if (codePoint < FIRST_HIGH_BYTE) return codePoint;
    for (const [byte, character] of this.characters) if (character === codePoint) return byte;
    let byte = codePoint;
    if (byte > LAST_BYTE || this.characters.has(byte)) {
      for (byte = FIRST_HIGH_BYTE; this.characters.has(byte);) byte++;
      if (byte > LAST_BYTE) return undefined;
    }
    this.characters.set(byte, codePoint);
    return byte;
  }

  decode(byte: number): number {
    return this.characters.get(byte) ?? byte;
  }

  save(): () => void {
    const saved = new Map(this.characters);
    return () => (this.characters = new Map(saved));
  }

  copy(): CodePage {
    return new CodePage(new Map(this.characters));
  }
}
