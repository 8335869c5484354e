// Works out how a file's bytes spell its text. Unicode proves itself; older encodings can only be guessed.

export interface DecodedText {
  readonly text: string;
  readonly guessedEncoding?: string;
}

const SAMPLE_SIZE = 1 << 16;
const WESTERN = "windows-1252";

/** The share of the non-ASCII text that is everyday writing in each encoding, judged on what it decodes to. */
const CANDIDATES: Readonly<Record<string, (text: string) => number>> = {
  "euc-kr": (text) => (/[가-힣] [가-힣]/.test(text) ? share(text, /[가-힣]/g) : share(text, /[가-힣]/g) - 0.1),
  shift_jis: (text) => (/[ぁ-ヶ]/.test(text) ? share(text, /[\u3000-\u30ff\u4e00-\u9fff\uff01-\uff5e]/g) : 0),
  gbk: (text) => share(text, /[\u3000-\u303f\u4e00-\u9fff\uff01-\uff5e]/g) - 0.05,
  big5: (text) => share(text, /[\u3000-\u303f\u4e00-\u9fff\uff01-\uff5e]/g) - 0.06,
  "windows-1251": (text) => share(text, /(?<![Ѐ-ӿ])[А-Я]?[а-яё]*(?![Ѐ-ӿ])/g) + 0.01,
};

function share(text: string, usual: RegExp): number {
  return (text.match(usual)?.join("").length ?? 0) / text.replace(/[^\u0080-\uffff]/g, "").length;
}

export function decodeText(bytes: Uint8Array, encoding?: string): DecodedText {
  const certain = encoding ?? utf16Of(bytes);
  if (certain) return { text: decodeAs(certain, bytes) };
  const utf8 = decodeStrictly("utf-8", bytes);
  if (utf8 !== undefined) return { text: utf8 };

  const guessedEncoding = guessEncoding(bytes.subarray(0, SAMPLE_SIZE));
  if (guessedEncoding !== WESTERN) return { text: decodeAs(guessedEncoding, bytes), guessedEncoding };
  // Files pasted together from two editors have lines of both kinds.
  const lines = splitLines(bytes).map((line) => decodeStrictly("utf-8", line) ?? decodeAs(WESTERN, line));
  return { text: lines.join(""), guessedEncoding };
}

export function isKnownEncoding(encoding: string): boolean {
  return decodeStrictly(encoding, new Uint8Array()) !== undefined;
}

/** Whether a string, read in a guessed encoding, could well be something else. */
export function isDoubtful(text: string, guessedEncoding: string): boolean {
  const unusual =
    guessedEncoding === WESTERN ? /[^ -~\tàáâãäåçèéêëìíîïñòóôõöøùúûüß¡¿ªº°€–—‘’“”«»…\u00a0]/i : /[^ -~\t]/;
  return unusual.test(text);
}

/** By its byte-order mark or, without one, by the zero that is half of each ASCII character. */
export function utf16Of(bytes: Uint8Array): string | undefined {
  const [first, second, third, fourth] = bytes;
  if ((first === 0xff && second === 0xfe) || (first && second === 0 && third && fourth === 0)) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || (first === 0 && second && third === 0 && fourth)) return "utf-16be";
  return undefined;
}

function guessEncoding(sample: Uint8Array): string {
  // Western text has its accented letters alone or in pairs; other scripts have long runs of high bytes.
  let high = 0;
  let inRuns = 0;
  sample.forEach((byte, i) => {
    if (byte < 0x80) return;
    high++;
    if (sample[i + 2]! >= 0x80 && (sample[i + 1]! >= 0x80 || sample[i + 4]! >= 0x80)) inRuns++;
  });
  if (inRuns <= high / 3) return WESTERN;

  let [best, bestScore] = [WESTERN, 0.75];
  for (const [encoding, score] of Object.entries(CANDIDATES)) {
    const text = decodeStrictly(encoding, sample, sample.length === SAMPLE_SIZE);
    if (text !== undefined && score(text) > bestScore) [best, bestScore] = [encoding, score(text)];
  }
  return best;
}

function decodeAs(encoding: string, bytes: Uint8Array): string {
  const decoder = new TextDecoder(encoding);
  // Unless it is streaming, Node 20 takes Windows-1252 for Latin-1.
  return decoder.decode(bytes, { stream: true }) + decoder.decode();
}

function decodeStrictly(encoding: string, bytes: Uint8Array, stream = false): string | undefined {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes, { stream });
  } catch {
    return undefined;
  }
}

/** Cuts after each line that has a high byte, and at most a few thousand times, because each piece costs a decoder. */
function splitLines(bytes: Uint8Array): Uint8Array[] {
  const pieces: Uint8Array[] = [];
  let start = 0;
  let hasHighByte = false;
  for (let i = 0; i < bytes.length && pieces.length < 5000; i++) {
    hasHighByte ||= bytes[i]! >= 0x80;
    if (bytes[i] !== 0x0a || !hasHighByte) continue;
    pieces.push(bytes.subarray(start, i + 1));
    [start, hasHighByte] = [i + 1, false];
  }
  return [...pieces, bytes.subarray(start)];
}
