// The machine code around the next instruction, under the lines that it came from.
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { hex } from "../../isa/hex.js";
import { reveal } from "../state/view.js";
import type { RunState } from "../worker/views/state.js";

export function CodePanel({ now: { code, pc } }: { now: RunState }): JSX.Element {
  const body = useRef<HTMLDivElement>(null);
  useLayoutEffect(
    () => body.current!.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" }),
    [pc, code === undefined],
  );
  return (
    <div class="body" ref={body} tabIndex={0} role="group" aria-label="Machine code">
      <table class="listing">
        <thead>
          <tr>
            <th>Address</th>
            <th>Word</th>
            <th>Instruction</th>
            <th>Source</th>
          </tr>
        </thead>
        <tbody>
          {code?.flatMap(({ address, word, isCurrent, text, label, source }) => [
            label && (
              <tr key={`label ${address}`} class="label">
                <th colSpan={4}>{label}:</th>
              </tr>
            ),
            <tr
              key={address}
              aria-current={isCurrent || undefined}
              class={source ? "starts-line" : ""}
              onClick={() => source && reveal(source)}
            >
              <td class="faint">{hex(address)}</td>
              <td class="faint">{hex(word)}</td>
              <td class="instruction" title={text}>
                {text}
              </td>
              <td class="source" title={source && `${source.path}:${source.line}: ${source.text}`}>
                {source?.text}
              </td>
            </tr>,
          ])}
        </tbody>
      </table>
    </div>
  );
}
