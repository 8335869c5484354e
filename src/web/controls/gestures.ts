// Gestures that browsers have no event for.
import type { DOMAttributes } from "preact";
import { useRef } from "preact/hooks";

const LONG_PRESS_MILLISECONDS = 450;

function dropRepeat(event: MouseEvent | KeyboardEvent): void {
  const isRepeat =
    "repeat" in event
      ? event.repeat && event.key === "Enter"
      : event.detail > 1 && event.target instanceof Element && event.target.closest("button") !== null;
  if (!isRepeat) return;
  event.preventDefault();
  event.stopPropagation();
}

/** For buttons that others replace once they are pressed: a double click, or Enter held down, then presses only the first. */
export const ONE_PRESS_AT_A_TIME = {
  onMouseDownCapture: dropRepeat,
  onClickCapture: dropRepeat,
  onKeyDownCapture: dropRepeat,
};

/** Makes the handlers of a button with two actions. The second is a right click, or a long press of a finger. */
export function useTwoActions(): (first: () => void, second: () => void) => DOMAttributes<HTMLButtonElement> {
  const press = useRef({ timer: undefined as ReturnType<typeof setTimeout> | undefined, isSpent: false }).current;
  const cancel = (): void => clearTimeout(press.timer);
  return (first, second) => ({
    onPointerDown: ({ pointerType }) => {
      cancel();
      press.isSpent = false;
      if (pointerType === "mouse") return;
      press.timer = setTimeout(() => {
        press.isSpent = true;
        second();
      }, LONG_PRESS_MILLISECONDS);
    },
    onPointerUp: cancel,
    onPointerCancel: cancel,
    // Android sends this for a long press too, and iOS does not.
    onContextMenu: (event) => {
      event.preventDefault();
      cancel();
      if (!press.isSpent) second();
      press.isSpent = true;
    },
    // A click from the keyboard has a count of 0, and is no part of a press.
    onClick: ({ detail }) => {
      if (!press.isSpent || detail === 0) first();
    },
  });
}
