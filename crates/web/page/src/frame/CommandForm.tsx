/** A form for any command, made from the command's own record. */

import { useSignal } from "@preact/signals";
import { ArrowLeft, Play } from "lucide-preact";
import type { JSX } from "preact";
import type { CommandEntry, ParameterEntry } from "../api/types";
import { line, word } from "../api/words";
import { capitalised } from "../format";
import { useAction } from "../state/commands";
import { closeDialog } from "../state/workspace";
import { Button, Checkbox, Form, IconButton } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { Outcome, Prose } from "../ui/feedback";
import { PathField, type Wanted } from "../ui/PathField";
import { CompletedField } from "../ui/suggestions";

/** The text of each parameter. A switch that is on has its own name. */
type Values = Record<string, string>;

/** The parameters that take a path, by their names. */
const PATHS: Record<string, Wanted> = {
  folder: { kind: "folder" },
  file: { kind: "folder" },
  world: { kind: "world", extension: "zip" },
  backup: { kind: "world", extension: "zip" },
  "--from": { kind: "world", extension: "zip" },
  "--keep": { kind: "file", extension: "csv" },
};

/** The other parameters that are one word even if they have spaces. */
const TEXTS = ["name", "--name", "regex"];

function isArgument({ form }: ParameterEntry): boolean {
  return form === "required" || form === "optional";
}

/** Flags come first, since a last argument may take the rest of the line. */
function lineOf(name: string, parameters: ParameterEntry[], values: Values): string {
  const textOf = (parameter: ParameterEntry): string => {
    const text = values[parameter.name]?.trim() ?? "";
    const isFreeText = parameter.name in PATHS || TEXTS.includes(parameter.name);
    return text !== "" && isFreeText && !parameter.isRest ? word(text) : text;
  };
  const flags = parameters.filter((it) => !isArgument(it) && textOf(it) !== "");
  const all = parameters.filter(isArgument);
  const given = all.slice(0, all.findLastIndex((it) => textOf(it) !== "") + 1);
  return line(
    name,
    ...flags.map((it) => (it.form === "switch" ? it.name : `${it.name} ${textOf(it)}`)),
    ...given.map((it) => textOf(it) || (it.default ?? "")),
  );
}

export function CommandForm({
  command,
  onBack,
}: {
  command: CommandEntry;
  onBack: () => void;
}): JSX.Element {
  const { name, summary, parameters, example } = command;
  const [values, action] = [useSignal<Values>({}), useAction()];
  const text = lineOf(name, parameters, values.value);
  const run = async (): Promise<void> => {
    if ((await action.run(text)).isPreview) {
      closeDialog();
    }
  };
  const field = (parameter: ParameterEntry): JSX.Element => {
    const value = values.value[parameter.name] ?? "";
    const set = (next: string): void => {
      values.value = { ...values.value, [parameter.name]: next };
    };
    const label = parameter.form === "optional" ? `${parameter.name} (optional)` : parameter.name;
    const path = PATHS[parameter.name];
    const earlier = parameters.slice(0, parameters.indexOf(parameter)).filter(isArgument);
    return (
      <div key={parameter.name} class="parameter">
        {parameter.form === "switch" ? (
          <Checkbox
            label={parameter.name}
            value={value !== ""}
            onChange={(on) => set(on ? parameter.name : "")}
          />
        ) : path ? (
          <PathField label={label} {...path} value={value} onChange={set} />
        ) : (
          <CompletedField
            label={label}
            before={
              isArgument(parameter)
                ? lineOf(name, earlier, values.value)
                : `${name} ${parameter.name}`
            }
            placeholder={parameter.default ?? undefined}
            value={value}
            onChange={set}
          />
        )}
        <p class="muted">
          <Prose text={capitalised(parameter.about)} />
        </p>
      </div>
    );
  };
  const header = (
    <>
      <IconButton icon={ArrowLeft} label="Back to all commands" onClick={onBack} />
      <h2 class="grow">{name}</h2>
    </>
  );
  const footer = (
    <>
      <code class="grow">{text}</code>
      <Button kind="primary" icon={Play} disabled={action.isBusy} onClick={run}>
        Run
      </Button>
    </>
  );
  const flags = parameters.filter((parameter) => !isArgument(parameter));
  return (
    <Dialog key={name} title={name} header={header} footer={footer} onClose={closeDialog}>
      <p>
        <Prose text={summary} />
      </p>
      <Outcome of={action.reply} />
      <Form onSubmit={run}>
        {parameters.filter(isArgument).map(field)}
        {flags.length > 0 && <h3>Options</h3>}
        {flags.map(field)}
        <input type="submit" hidden />
      </Form>
      {example.length > 0 && <h3>Example</h3>}
      <pre class="muted">{example.join("\n")}</pre>
    </Dialog>
  );
}
