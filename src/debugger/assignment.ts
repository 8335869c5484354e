// What a typed value means for the place that is to hold it, so that a value can be typed as it was shown.
import { Complaint } from "../program/complaint.js";
import { quote } from "../program/diagnostic.js";
import { samePlace, type ValuePlace } from "../runner/places/places.js";
import type { Work } from "../runner/work.js";
import type { Edit, Session } from "./session.js";

export function* assign(session: Session, target: string, typed: string): Work<Edit> {
  const place = session.placeNamed(target);
  const text = typed.trim();
  if (place.real && /^(?:0x[\da-f]+|0b[01][01 ]*)$/i.test(text)) {
    const bits = BigInt(text.replaceAll(" ", ""));
    if (bits >> BigInt(8 * place.width)) throw tooLarge(text, place);
    return yield* session.set(place, bits);
  }
  const expression = session.parse(text);
  const value = expression.evaluate(session.machine);
  if (place.real) return yield* session.set(place, value);
  if (expression.real) {
    const declared = place.kind === "memory" && place.width === 4 && session.map.declaredReal(place.address);
    if (declared && samePlace(declared, place)) return yield* session.set(declared, value);
    if (!Number.isInteger(value))
      throw new Complaint(
        `nothing was set, because ${quote(text)} is not a whole number`,
        "Reals go in `$f` registers, or in memory that is read as one, such as `*(float *)$sp`.",
      );
  }
  if (value < -(2 ** (8 * place.width - 1)) || value >= 2 ** (8 * place.width)) throw tooLarge(text, place);
  return yield* session.set(place, value);
}

function tooLarge(text: string, { width }: ValuePlace): Complaint {
  return new Complaint(`${quote(text)} does not fit in ${8 * width} bits`);
}
