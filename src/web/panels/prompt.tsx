// The debugger's prompt: the commands of `mips-run debug`, on the same run as the buttons.
import type { JSX, TargetedKeyboardEvent } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Piece } from "../../report/text.js";
import { VERBATIM } from "../controls/fields.js";
import { submitting } from "../controls/modal.js";
import { command, log, writeLog } from "../state/run.js";
import { request } from "../state/workers.js";

const MOST_CANDIDATES = 60;

async function complete(input: HTMLInputElement): Promise<void> {
  const line = input.value;
  const [candidates = [], partial = ""] = (await request("complete", line)) ?? [];
  const [first] = candidates;
  if (first === undefined || input.value !== line) return;
  let shared = first;
  while (!candidates.every((each) => each.startsWith(shared))) shared = shared.slice(0, -1);
  input.value = line + shared.slice(partial.length) + (candidates.length === 1 ? " " : "");
  if (input.value === line) writeLog([[["faint", candidates.slice(0, MOST_CANDIDATES).join("  ")]]]);
}

function drawn(piece: Piece): JSX.Element | string {
  return typeof piece === "string" ? piece : <span class={`said-${piece[0]}`}>{piece[1]}</span>;
}

export function Prompt({ isShown }: { isShown: boolean }): JSX.Element {
  const [output, input] = [useRef<HTMLPreElement>(null), useRef<HTMLInputElement>(null)];
  const history = useRef({ lines: [] as string[], at: 0 }).current;
  useLayoutEffect(() => output.current!.scrollTo({ top: output.current!.scrollHeight }), [log.value, isShown]);

  const onKeyDown = (event: TargetedKeyboardEvent<HTMLInputElement>): void => {
    const { key, currentTarget, shiftKey } = event;
    if (key === "ArrowUp" || key === "ArrowDown") {
      history.at = Math.max(0, Math.min(history.lines.length, history.at + (key === "ArrowUp" ? -1 : 1)));
      currentTarget.value = history.lines[history.at] ?? "";
    } else if (key === "Tab" && !shiftKey && currentTarget.value !== "") void complete(currentTarget);
    else return;
    event.preventDefault();
  };
  const send = (line: string): void => {
    if (line !== "" && line !== history.lines.at(-1)) history.lines.push(line);
    [history.at, input.current!.value] = [history.lines.length, ""];
    void command(line);
  };
  return (
    <form class="prompt column" hidden={!isShown} onSubmit={submitting(send)}>
      <pre ref={output} role="log" aria-label="The debugger's answers" tabIndex={0}>
        {log.value.length === 0 && (
          <span class="faint">
            The commands are gdb’s. Try: help, print $t0, break main if $a0 == 3, watch $s0, x/8dw $sp
          </span>
        )}
        {log.value.map((entry) =>
          typeof entry === "string" ? (
            <span class="said-prompt">{`(mips) ${entry}\n`}</span>
          ) : (
            <span key={entry}>{entry.map((line) => [line.map(drawn), "\n"])}</span>
          ),
        )}
      </pre>
      <label>
        <span aria-hidden>(mips)</span>
        <input {...VERBATIM} id="prompt" ref={input} data-first aria-label="Debugger command" onKeyDown={onKeyDown} />
      </label>
    </form>
  );
}
