// Diagnostics and faults as plain data, for the library's users and for JSON.
import type { Diagnostic as Found } from "../program/diagnostic.js";
import { locate, outsideMacros, placeOf, type Location, type Span } from "../program/source.js";
import type { Fault as Raised } from "../runner/faults.js";
import { formatDiagnostic } from "./diagnostics.js";
import type { Diagnostic, Fault } from "./message-types.js";
import { NO_COLOUR } from "./text.js";

export function locationOf(span: Span | undefined): Location | undefined {
  return span && locate(outsideMacros(span));
}

/** In one line: `lab1.asm:3: the message`. */
export const placedMessage = ({ span, message }: Found): string => (span ? `${placeOf(span)}: ${message}` : message);

export function describeDiagnostic(found: Found): Diagnostic {
  const { severity, code, message, hint, span } = found;
  return { severity, code, message, hint, location: locationOf(span), text: formatDiagnostic(found, NO_COLOUR) };
}

export function describeFault(raised: Raised): Fault {
  const calls = raised.calls.map(({ routine, site, times }) => ({ routine, location: locationOf(site), times }));
  return { ...describeDiagnostic(raised), address: raised.address, calls };
}
