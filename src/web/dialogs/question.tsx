import type { JSX } from "preact";
import { Modal, submitting } from "../controls/modal.js";
import { question, type DialogQuestion } from "../state/view.js";

export function QuestionDialog({ asked }: { asked: DialogQuestion }): JSX.Element {
  const { title, text, field, button, isDangerous, other } = asked;
  const close = (): void => (question.value = undefined);
  const cancel = (): void => (close(), asked.cancel?.());
  const answer = (value: string): void => {
    close();
    // What follows may want the focus, which the dialog has yet to give up.
    queueMicrotask(() => asked.answer(value.trim()));
  };
  return (
    <Modal title={title} onClose={cancel}>
      <form onSubmit={submitting(answer)}>
        {text && <p>{text}</p>}
        {field && (
          <label>
            {field.label}
            <input
              type="text"
              defaultValue={field.value}
              required
              pattern=".*\S.*"
              spellcheck={false}
              autocomplete="off"
              onInput={({ currentTarget }) =>
                currentTarget.setCustomValidity(field.complaint?.(currentTarget.value.trim()) ?? "")
              }
            />
          </label>
        )}
        <footer>
          <button type="button" onClick={cancel}>
            Cancel
          </button>
          {other && (
            <button type="button" onClick={() => (close(), other.answer())}>
              {other.button}
            </button>
          )}
          <button class={isDangerous ? "dangerous" : "primary"}>{button}</button>
        </footer>
      </form>
    </Modal>
  );
}
