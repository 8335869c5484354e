// MARS's bitmap display, and the registers of the memory-mapped devices.
import { effect, useComputed } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Picture } from "../../machine/devices/device.js";
import { bitmapText, LARGEST_SIDE, type BitmapSizes } from "../../program/bitmap.js";
import { Count, TextField } from "../controls/fields.js";
import { Paragraph } from "../controls/prose.js";
import type { BitmapSettings } from "../formats/project.js";
import { bitmap, configure } from "../state/project.js";
import { frame } from "../state/screens.js";
import type { Refused } from "../worker/views/memory.js";
import type { RunState } from "../worker/views/state.js";
import { DeviceRegisters } from "./devices.js";
import { typeOnKeyboard } from "./keyboard.js";
import { Addresses } from "./memory.js";

function paint(canvas: HTMLCanvasElement, shown: Picture | Refused | undefined): void {
  const context = canvas.getContext("2d", { alpha: false })!;
  if (!shown || "refusal" in shown) return context.clearRect(0, 0, canvas.width, canvas.height);
  const { columns: width, rows: height, pixels } = shown;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  context.putImageData(new ImageData(new Uint8ClampedArray(pixels), width, height), 0, 0);
}

function Screen(): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  const refusal = useComputed(() => (frame.value && "refusal" in frame.value ? frame.value.refusal : undefined));
  // Not `useSignalEffect`, which waits for the next refresh, and so would lose every other frame.
  useLayoutEffect(() => effect(() => paint(canvas.current!, frame.value)), []);
  const { width, height } = bitmap.value;
  return (
    <div class="screen">
      <canvas
        id="bitmap"
        ref={canvas}
        style={{ "--shape": width / height }}
        tabIndex={0}
        data-first
        role="application"
        aria-label="Bitmap display. Keys typed here go to the program"
        onKeyDown={typeOnKeyboard}
      />
      {refusal.value ? (
        <Paragraph class="refusal" role="alert" text={refusal.value} />
      ) : (
        <p class="faint">
          <span class="unfocused">Click the display to type on the program’s keyboard.</span>
          <span class="focused">Your keys now go to the program.</span>
        </p>
      )}
    </div>
  );
}

function Offer({ offer }: { offer: BitmapSettings | undefined }): JSX.Element | null {
  if (!offer || bitmapText(offer) === bitmapText(bitmap.value)) return null;
  const accept = (): void => {
    configure({ bitmap: offer });
    document.getElementById("bitmap")?.focus();
  };
  return (
    <p class="offer">
      The program seems to draw at <code>{offer.base}</code>, with {offer.width / offer.unitWidth} units in a row.{" "}
      <button type="button" class="link" onClick={accept}>
        Set the display to that
      </button>
    </p>
  );
}

export function DisplayPanel({ now }: { now: RunState }): JSX.Element {
  const chosen = bitmap.value;
  const set = (change: Partial<BitmapSettings>): void => configure({ bitmap: { ...chosen, ...change } });
  const size = (name: keyof BitmapSizes, label: string): JSX.Element => {
    const onChange = (pixels: number): void => set({ [name]: pixels });
    return <Count label={label} isBare most={LARGEST_SIDE} value={chosen[name]} onChange={onChange} />;
  };
  return (
    <div class="display column">
      <div class="bar">
        <span class="group">
          <span aria-hidden>Size</span>
          {size("width", "Display width")}
          {size("height", "Display height")}
        </span>
        <span class="group">
          <span aria-hidden>Unit</span>
          {size("unitWidth", "Unit width")}
          {size("unitHeight", "Unit height")}
        </span>
        <span class="group">
          <span aria-hidden>Base</span>
          <TextField
            label="Base address"
            isBare
            size={10}
            list="bitmap-addresses"
            placeholder=".data"
            value={chosen.base}
            onChange={(base) => set({ base })}
          />
          <Addresses id="bitmap-addresses" />
        </span>
      </div>
      <Offer offer={now.bitmapOffer} />
      <Screen />
      <div class="devices">
        <h2>
          Devices’ registers <span class="faint">Characters sent to Display data appear in the console.</span>
        </h2>
        <DeviceRegisters registers={now.devices ?? []} base="hex" />
      </div>
    </div>
  );
}
