// The debug console: what is typed or pasted there, carried out as the debugger's own commands.
import type { FrontEnd } from "../../console/commands/command.js";
import { DebugConsole } from "../../console/console.js";
import type { Session } from "../../debugger/session.js";
import type { Work } from "../../runner/work.js";

export class CommandLine extends DebugConsole {
  /** The frame that was chosen in the editor at the last command. */
  private editorsFrame = 0;

  constructor(session: Session, frontEnd: FrontEnd) {
    super(session, undefined, frontEnd);
    session.listeners.push((event) => {
      if (event.kind === "stopped") this.editorsFrame = 0;
    });
  }

  /** The editor names its frame with every command, so only a new choice overrules `up`, `down` and `frame`. */
  followFrame(number: number): void {
    if (number !== this.editorsFrame) this.session.frame = this.editorsFrame = number;
  }

  /** Several lines are carried out in turn, up to the first that fails. */
  override *execute(typed: string): Work<boolean> {
    const lines = typed.trim().split(/\s*\n\s*/);
    for (const line of lines) {
      if (!(yield* super.execute(line))) return false;
      if (this.hasQuit) break;
    }
    return true;
  }
}
