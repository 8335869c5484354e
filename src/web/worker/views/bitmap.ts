import type { Session } from "../../../debugger/session.js";
import { isBlack, pictureAt } from "../../../machine/devices/bitmap.js";
import type { Picture } from "../../../machine/devices/device.js";
import { baseAddress, flawIn, isUsualBitmap, unitsOf, type BitmapSetup } from "../../../program/bitmap.js";
import { Complaint } from "../../../program/complaint.js";
import { labelNamed } from "../../../program/program.js";
import { guessBitmap } from "../../../runner/bitmap-guess.js";
import { addressMeant, orRefusal, type Refused } from "./memory.js";

/** It is any of the debugger's expressions, or a base that the command takes. Saved work relies on a label coming first. */
function baseOf(session: Session, { base }: BitmapSetup): number {
  const { program } = session.machine;
  const named = /^\d/.test(base) || labelNamed(program.labels, base) ? undefined : baseAddress(program, base);
  return named ?? addressMeant(session, base, 4) >>> 0;
}

export function pictureOf(session: Session, setup: BitmapSetup): Picture | Refused {
  return orRefusal(() => {
    const flaw = flawIn({ ...setup, base: "" });
    if (flaw) throw new Complaint(flaw);
    return pictureAt(session.machine, setup, baseOf(session, setup));
  });
}

/** Only while the display has never been set, or shows nothing. */
export function offerFor(session: Session, setup: BitmapSetup): BitmapSetup | undefined {
  const picture = pictureOf(session, setup);
  if ("refusal" in picture || (!isUsualBitmap(setup) && !isBlack(picture))) return undefined;
  const guess = guessBitmap(session.machine);
  const isAlike = guess && Number(guess.base) === baseOf(session, setup) && unitsOf(guess).columns === picture.columns;
  return isAlike ? undefined : guess;
}
