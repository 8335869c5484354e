// MarsBot and its track.
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { MILLISECONDS_A_PIXEL } from "../../machine/devices/bot.js";
import type { BotView } from "../../machine/devices/device.js";
import { botBeforeWaking, describeBot, fieldOf } from "../../report/devices.js";

/** As parts of the field's side. */
const [MARGIN, BOT_SIZE] = [1 / 24, 1 / 40];
const BOT_SHAPE = "0,-1.2 0.9,1 0,0.5 -0.9,1";

/** The milliseconds until a time, counting down. */
function useTimeLeft(until: number): number {
  const [, setNow] = useState(0);
  const left = until - Date.now();
  useEffect(() => {
    const timer = left > 0 ? setTimeout(() => setNow(Date.now()), MILLISECONDS_A_PIXEL) : undefined;
    return () => clearTimeout(timer);
  });
  return left;
}

/** `bot` is as it will be at `wakesAt`, when the program's sleep ends. */
export function BotField({ bot: awake, wakesAt }: { bot: BotView; wakesAt: number }): JSX.Element {
  const bot = botBeforeWaking(awake, useTimeLeft(wakesAt));
  const { x, y, size } = fieldOf(bot);
  const margin = size * MARGIN;
  return (
    <div class="bot">
      <svg
        viewBox={[x - margin, y - margin, size + 2 * margin, size + 2 * margin].join(" ")}
        role="img"
        aria-label="The bot and its track"
      >
        <path class="axes" d={`M${x - margin} 0H${x + size + margin}M0 ${y - margin}V${y + size + margin}`} />
        <path class="track" d={bot.track.map(({ from, to }) => `M${from.x} ${from.y}L${to.x} ${to.y}`).join("")} />
        <polygon
          points={BOT_SHAPE}
          transform={`translate(${bot.x} ${bot.y}) rotate(${bot.heading % 360}) scale(${size * BOT_SIZE})`}
        />
      </svg>
      <p>{describeBot(bot)}.</p>
    </div>
  );
}
