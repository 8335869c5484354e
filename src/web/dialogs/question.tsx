import type { JSX } from "preact";
import { VERBATIM } from "../controls/fields.js";
import { Modal, submitting } from "../controls/modal.js";
import { question, type DialogQuestion } from "../state/view.js";

export function QuestionDialog({ asked }: { asked: DialogQuestion }): JSX.Element {
  const { title, text, field, button, isDangerous, other } = asked;
  const close = (): void => (question.value = undefined);
  const decline = (how: "other" | "no") => (): void => (close(), asked.decline?.(how));
  const answer = (value: string): void => {
    close();
    // What follows may want the focus, which the dialog has yet to give up.
    queueMicrotask(() => asked.answer(value.trim()));
  };
  return (
    <Modal title={title} onClose={decline("no")}>
      <form onSubmit={submitting(answer)}>
        {text && <p>{text}</p>}
        {field && (
          <label>
            {field.label}
            <input
              {...VERBATIM}
              defaultValue={field.value}
              required
              pattern=".*\S.*"
              onInput={({ currentTarget }) =>
                currentTarget.setCustomValidity(field.complaint?.(currentTarget.value.trim()) ?? "")
              }
            />
          </label>
        )}
        <footer>
          <button type="button" onClick={decline("no")}>
            Cancel
          </button>
          {other && (
            <button type="button" onClick={decline("other")}>
              {other}
            </button>
          )}
          <button class={isDangerous ? "dangerous" : "primary"}>{button}</button>
        </footer>
      </form>
    </Modal>
  );
}
