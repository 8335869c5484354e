import { signal } from "@preact/signals";

const BRIEF_MILLISECONDS = 4000;

export interface Notice {
  readonly text: string;
  /** A warning stays until it is dismissed. */
  readonly isWarning: boolean;
}

export const notices = signal<readonly Notice[]>([]);

export function dismiss(text: string): void {
  notices.value = notices.peek().filter((each) => each.text !== text);
}

export function warn(text: string): void {
  dismiss(text);
  notices.value = [...notices.peek(), { text, isWarning: true }];
}

export function inform(text: string): void {
  dismiss(text);
  notices.value = [...notices.peek(), { text, isWarning: false }];
  setTimeout(() => dismiss(text), BRIEF_MILLISECONDS);
}

export function reportBug(cause: unknown): void {
  warn(`Internal error: ${String(cause)}. This is a bug in mips-run, not in your program.`);
}
