// A value's bits, which can be flipped, and what they then mean as an integer and as a real.
import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { explainRealBits } from "../../models/explain/real.js";
import { realSentences } from "../../report/models/real.js";
import { rove } from "../controls/roving.js";
import { bitsText } from "../controls/value-text.js";

interface BitsProps {
  readonly held: bigint;
  /** In bytes. Only 4 and 8 can be reals. */
  readonly width: number;
  readonly name: string;
  /** Is given the bits in hex. Until then, flipping changes nothing in the run. */
  readonly onSet: (hex: string) => void;
}

export function Bits({ held, width, name, onSet }: BitsProps): JSX.Element {
  const flipped = useSignal(0n);
  const size = 8 * width;
  const bits = BigInt.asUintN(size, held) ^ flipped.value;
  const hex = bitsText(bits, "hex", width);
  const real = width < 4 ? undefined : explainRealBits(bits, width === 8 ? "double" : "single");
  const fields = real?.fields ?? [{ name: "bits", high: size - 1, low: 0, meaning: "" }];
  const bitButton = (bit: number): JSX.Element => {
    const mask = 1n << BigInt(bit);
    return (
      <button
        type="button"
        class={flipped.value & mask ? "flipped" : undefined}
        tabIndex={bit === size - 1 ? 0 : -1}
        aria-label={`Bit ${bit}`}
        aria-pressed={(bits & mask) !== 0n}
        title={`Flip bit ${bit}`}
        onClick={() => (flipped.value ^= mask)}
      >
        {bits & mask ? 1 : 0}
      </button>
    );
  };
  const signed = BigInt.asIntN(size, bits);
  return (
    <section class="bit-view" aria-label={`Bits of ${name}`}>
      <div class="bit-fields" onKeyDown={(event) => rove(event, "button", 1)}>
        {fields.map((field) => (
          <div role="group" aria-label={field.name}>
            <div>{Array.from({ length: field.high + 1 - field.low }, (_, i) => bitButton(field.high - i))}</div>
            <small class="faint">{field.meaning && `${field.name}: ${field.meaning}`}</small>
          </div>
        ))}
      </div>
      <div aria-live="polite">
        <p>
          <code>{hex}</code> is the integer {String(signed)}
          {signed !== bits && `, or ${bits} unsigned`}.
        </p>
        {real && (
          <p>
            <strong>As a {real.precision}:</strong> {realSentences(real).join(" ")}
          </p>
        )}
      </div>
      {flipped.value !== 0n && (
        <p>
          <button type="button" class="link" onClick={() => onSet(hex)}>
            Put these bits in {name}
          </button>{" "}
          or{" "}
          <button type="button" class="link" onClick={() => (flipped.value = 0n)}>
            flip them back
          </button>
          .
        </p>
      )}
    </section>
  );
}
