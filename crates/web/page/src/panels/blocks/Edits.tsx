/** The edits on the selected blocks. */

import { useSignal } from "@preact/signals";
import {
  ArrowLeftRight,
  BoxSelect,
  Layers3,
  type LucideIcon,
  Move3d,
  PaintBucket,
  Replace,
  Trees,
  Waves,
} from "lucide-preact";
import type { JSX } from "preact";
import { line } from "../../api/words";
import { capitalised } from "../../format";
import { directionName, SIDES } from "../../positions";
import { useAction } from "../../state/commands";
import { pattern, patternKeepingProperties } from "../../state/pattern";
import { preference } from "../../state/preferences";
import { selection } from "../../state/selection";
import { BlockField } from "../../ui/BlockField";
import {
  Button,
  bound,
  Checkbox,
  Form,
  NumberField,
  Section,
  SelectField,
  Tile,
} from "../../ui/controls";
import { Outcome } from "../../ui/feedback";
import { CompletedField } from "../../ui/suggestions";
import { MaterialField } from "../MaterialField";

const DIRECTIONS = SIDES.map(directionName).map((name) => [name, capitalised(name)] as const);

const replaced = preference("replaced", "");
const keepsDirections = preference("keepsDirections", true);

function replaceCommand(): string {
  const replacement = keepsDirections.value ? patternKeepingProperties : pattern;
  return line("//replace", replaced.value.trim(), replacement.value);
}

interface FormProps {
  run: (command: string) => void;
}

function RepeatForm({ name, run }: FormProps & { name: "stack" | "move" }): JSX.Element {
  const [count, direction] = [useSignal(1), useSignal("up")];
  return (
    <Form
      class="row bottom"
      onSubmit={() => run(line(`//${name}`, count.value, direction.value, name === "move" && "-s"))}
    >
      <NumberField label={name === "stack" ? "Copies" : "Blocks"} {...bound(count)} />
      <SelectField label="Direction" options={DIRECTIONS} {...bound(direction)} />
      <Button kind="primary">Run</Button>
    </Form>
  );
}

function SwapForm({ run }: FormProps): JSX.Element {
  const [from, to] = [useSignal("oak"), useSignal("spruce")];
  return (
    <Form
      class="row bottom"
      onSubmit={() => run(line("//swap", from.value.trim(), to.value.trim()))}
    >
      <CompletedField label="Material" before="//swap" {...bound(from)} />
      <CompletedField label="Becomes" before={`//swap ${from.value.trim()}`} {...bound(to)} />
      <Button kind="primary">Run</Button>
    </Form>
  );
}

function BiomeForm({ run }: FormProps): JSX.Element {
  const biome = useSignal("");
  return (
    <Form class="row bottom" onSubmit={() => run(line("//setbiome", biome.value.trim()))}>
      <CompletedField
        label="New biome"
        placeholder="desert"
        before="//setbiome"
        {...bound(biome)}
      />
      <Button kind="primary">Run</Button>
    </Form>
  );
}

/** Each runs its command at once, or first shows its form. */
const CHANGES: [
  label: string,
  icon: LucideIcon,
  action: string | ((props: FormProps) => JSX.Element),
][] = [
  ["Hollow", BoxSelect, "//hollow"],
  ["Smooth", Waves, "//smooth 3"],
  ["Stack", Layers3, (props) => <RepeatForm name="stack" {...props} />],
  ["Move", Move3d, (props) => <RepeatForm name="move" {...props} />],
  ["Swap", ArrowLeftRight, SwapForm],
  ["Biome", Trees, BiomeForm],
];

export function Edits(): JSX.Element {
  const { reply, isBusy, run } = useAction();
  const opened = useSignal<string | undefined>(undefined);
  const OpenForm = CHANGES.find(([label]) => label === opened.value)?.[2];
  const disabled = selection.value === undefined || isBusy;
  const choose = (label: string, action: unknown): void => {
    opened.value = typeof action === "string" || opened.value === label ? undefined : label;
    if (typeof action === "string") {
      void run(action);
    }
  };
  return (
    <Section title="Edit">
      <Form onSubmit={() => run(line("//set", pattern.value))}>
        <MaterialField />
        <fieldset class="row fill" disabled={disabled}>
          <Button kind="primary" icon={PaintBucket}>
            Fill
          </Button>
          <Button onClick={() => run(line("//walls", pattern.value))}>Walls</Button>
          <Button
            title="Puts a layer on the top blocks"
            onClick={() => run(line("//overlay", pattern.value))}
          >
            Cover
          </Button>
        </fieldset>
      </Form>
      <Form onSubmit={() => run(replaceCommand())}>
        <BlockField
          label="Only in place of"
          isMask
          placeholder="all but air"
          {...bound(replaced)}
        />
        <div class="row fill">
          <Button icon={Replace} disabled={disabled}>
            Replace
          </Button>
          <Checkbox label="Keep directions" {...bound(keepsDirections)} />
        </div>
      </Form>
      <fieldset class="stack" disabled={disabled}>
        <div class="tiles six">
          {CHANGES.map(([label, icon, action]) => (
            <Tile
              key={label}
              icon={icon}
              label={label}
              pressed={typeof action === "string" ? undefined : opened.value === label}
              onClick={() => choose(label, action)}
            />
          ))}
        </div>
        {typeof OpenForm === "function" && <OpenForm run={run} />}
      </fieldset>
      <Outcome of={reply} />
    </Section>
  );
}
