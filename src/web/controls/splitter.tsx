import type { JSX, TargetedPointerEvent } from "preact";
import { prefer, preferences } from "../state/preferences.js";

const [LEAST, MOST, KEY_STEP] = [20, 85, 3];

/** The edge between the two halves of its parent. */
export function Splitter({ label, share }: { label: string; share: "editorWidth" | "editorHeight" }): JSX.Element {
  const isUpright = share === "editorWidth";
  const value = preferences.value[share];
  const set = (percent: number): void => prefer({ [share]: Math.max(LEAST, Math.min(MOST, percent)) });
  const drag = ({ currentTarget, pointerId, clientX, clientY }: TargetedPointerEvent<HTMLElement>): void => {
    if (!currentTarget.hasPointerCapture(pointerId)) return;
    const { left, top, width, height } = currentTarget.parentElement!.getBoundingClientRect();
    set(100 * (isUpright ? (clientX - left) / width : (clientY - top) / height));
  };
  return (
    <div
      class="splitter"
      role="separator"
      tabIndex={0}
      aria-label={label}
      aria-orientation={isUpright ? "vertical" : "horizontal"}
      aria-valuenow={Math.round(value)}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={drag}
      onKeyDown={({ key }) => key.startsWith("Arrow") && set(value + (/Left|Up/.test(key) ? -KEY_STEP : KEY_STEP))}
    />
  );
}
