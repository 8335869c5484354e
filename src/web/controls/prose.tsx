import { render, type ComponentChild, type JSX } from "preact";
import type { Problem } from "../../language/problems.js";

/** A message, with its `quoted` parts set as code. */
export function Prose({ text }: { text: string }): JSX.Element {
  return <>{text.split(/`([^`]+)`/).map((part, i) => (i % 2 === 1 ? <code>{part}</code> : part))}</>;
}

export function Paragraph({ text, ...rest }: { text: string; class?: string; role?: "alert" }): JSX.Element {
  return (
    <p {...rest}>
      <Prose text={text} />
    </p>
  );
}

export function ProblemText({ problem: { message, hint } }: { problem: Problem }): JSX.Element {
  return (
    <>
      <strong>
        <Prose text={message} />
      </strong>
      {hint && <Paragraph text={hint} />}
    </>
  );
}

export function BitFields({
  fields,
}: {
  fields: readonly { name: string; bits: string; meaning?: string }[];
}): JSX.Element {
  return (
    <div class="bit-fields">
      {fields.map(({ name, bits, meaning }) => (
        <span title={meaning} style={{ flexGrow: bits.length }}>
          <code>{bits}</code>
          {name}
        </span>
      ))}
    </div>
  );
}

/** For CodeMirror, which wants elements. */
export function elementOf(className: string, content: ComponentChild): HTMLElement {
  const element = Object.assign(document.createElement("div"), { className });
  render(content, element);
  return element;
}
