// A game with no comment to set its display up would show nothing in a terminal, and give no reason.
import { bitmapText } from "../../program/bitmap.js";
import type { Runner } from "../../runner/runner.js";
import type { Audience } from "../terminal/driver.js";
import { write } from "../terminal/streams.js";

const LOOKS = { most: 10, milliseconds: 500 };

/**
 * Looks now and then, early in the run, and once more at its end. The timer is started by the first rest between two
 * slices, since most runs end within their first slice, and would only be slowed by it.
 */
export function adviseOnDisplay(runner: Runner): Audience & { onEnd(): Promise<void> } {
  let [looks, hasTold] = [0, false];
  let timer: NodeJS.Timeout | undefined;
  const look = async (): Promise<void> => {
    if (++looks >= LOOKS.most) clearInterval(timer);
    if (hasTold || !runner.devices?.mayBeGame || !process.stdout.isTTY) return;
    const guess = (await import("../../runner/bitmap-guess.js")).guessGame(runner);
    if (!guess || hasTold) return;
    hasTold = true;
    const advice = `the program seems to draw, but has no display. Try --bitmap ${bitmapText(guess)}`;
    await write("stderr", `mips-run: ${advice}\n`);
  };
  return {
    watching: (port) => ({
      ...port,
      rest: (wait) => {
        port.rest?.(wait);
        timer ??= setInterval(() => void look(), LOOKS.milliseconds).unref();
      },
    }),
    onEnd: () => {
      if (timer) clearInterval(timer);
      return look();
    },
  };
}
