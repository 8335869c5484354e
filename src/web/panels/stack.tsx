import type { JSX } from "preact";
import { hex } from "../../isa/hex.js";
import { plural } from "../../program/diagnostic.js";
import { RunLink } from "../controls/buttons.js";
import { rove } from "../controls/roving.js";
import { CellValue } from "../controls/values.js";
import type { StackFrame } from "../worker/views/stack.js";
import type { RunState } from "../worker/views/state.js";

function remark({ size, words }: StackFrame): string | undefined {
  if (size === undefined) return "This call is too far back for its stack to be known.";
  if (size < 0) return `$sp is ${plural(-size, "byte")} above where it was on entry.`;
  if (size === 0) return "Nothing on the stack";
  const unshown = words.reduce((left, { place }) => left - place.width, size);
  return unshown > 0 ? `… and ${plural(unshown, "more byte")}` : undefined;
}

function Frame({ frame, number }: { frame: StackFrame; number: number }): JSX.Element {
  const { routine, passed, place, words } = frame;
  return (
    <li class="frame">
      <div class="heading">
        <span class="faint">#{number}</span>
        <code>
          <strong>{routine}</strong>({passed.join(", ")})
        </code>
        <RunLink place={place} />
      </div>
      {words.length > 0 && (
        <table onKeyDown={(event) => rove(event, "button", 1)}>
          <tbody>
            {words.map((word, i) => (
              <tr>
                <td class="faint">{hex(word.address)}</td>
                <th scope="row">{word.offset}($sp)</th>
                <td class="saved">{word.saved && `saved ${word.saved}`}</td>
                <td>
                  <CellValue cell={word} text={word.text} isFirst={i === 0} />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {remark(frame) && <p class="faint">{remark(frame)}</p>}
    </li>
  );
}

export function Stack({ now: { stack } }: { now: RunState }): JSX.Element {
  return (
    <div class="body">
      <ol class="frames" aria-label="Calls in progress, the innermost first">
        {stack?.frames.map((frame, number) => (
          <Frame frame={frame} number={number} />
        ))}
      </ol>
      {stack && stack.omitted > 0 && <p class="empty">… and {plural(stack.omitted, "outer frame")}</p>}
    </div>
  );
}
