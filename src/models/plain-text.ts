import { decodeText } from "../assembler/files/encoding.js";

/** For an exercise, which has no strings whose encoding would be worth a guess. */
export function plainText(content: string | Uint8Array): string {
  return typeof content === "string" ? content : decodeText(content, "utf-8").text;
}
