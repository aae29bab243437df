/** The selected blocks, and the edits on them. */

import { useSignal } from "@preact/signals";
import {
  ClipboardPaste,
  Copy,
  PaintBucket,
  Plus,
  Replace,
  RotateCw,
  Scissors,
  SquareDashed,
  X,
} from "lucide-preact";
import type { JSX } from "preact";
import type { BlockCountRow, ClipRow } from "../api/replies";
import type { SelectionState } from "../api/types";
import { line } from "../api/words";
import { counted, grouped, titleOf } from "../format";
import { adjustPaste, perform, useAction, useQuery } from "../state/commands";
import { colourOf } from "../state/language";
import { preference } from "../state/preferences";
import { maxY, minY, sessionRevision, world } from "../state/program";
import { dependOn } from "../state/resource";
import { selectBox, selection } from "../state/selection";
import { chooseTool, openCommandForm, tool } from "../state/workspace";
import { BlockField } from "../ui/BlockField";
import { Button, bound, Checkbox, Form, IconButton, NumberField, Section } from "../ui/controls";
import { Empty, Failure, Outcome, Swatch } from "../ui/feedback";
import { LongList } from "../ui/LongList";

const AXES = ["X", "Y", "Z"];

const mix = preference("mix", [{ block: "stone", weight: 1 }]);
const replaced = preference("replaced", "");

function pattern(): string {
  const parts = mix.value.filter(({ block }) => block.trim() !== "");
  const part = ({ block, weight }: (typeof parts)[number]): string =>
    parts.some((other) => other.weight !== weight) ? `${weight}%${block.trim()}` : block.trim();
  return parts.map(part).join(",");
}

function BoxFields({ min, max }: SelectionState): JSX.Element {
  const corner = (name: "min" | "max", label: string): JSX.Element => (
    <div class="row">
      {{ min, max }[name].map((value, axis) => (
        <NumberField
          key={AXES[axis]}
          label={`${label} ${AXES[axis]}`}
          value={value}
          onChange={(next) => selectBox({ min, max, [name]: { min, max }[name].with(axis, next) })}
        />
      ))}
    </div>
  );
  const fullHeight = (): unknown =>
    selectBox({ min: [min[0], minY.value, min[2]], max: [max[0], maxY.value, max[2]] });
  return (
    <>
      {corner("min", "From")}
      {corner("max", "To")}
      <div class="row fill">
        <Button onClick={fullHeight}>Full height</Button>
        <Button
          title="Shrinks the box to the blocks that are not air"
          onClick={() => perform("//trim")}
        >
          Trim air
        </Button>
        <Button onClick={() => perform("//desel")}>Deselect</Button>
      </div>
    </>
  );
}

function Selected(): JSX.Element {
  if (selection.value === undefined) {
    return (
      <Empty icon={SquareDashed} title="Nothing is selected">
        Drag a box on the map to fill, replace or copy its blocks.
        {tool.value !== "blocks" && (
          <Button onClick={() => chooseTool("blocks")}>Take the selection tool</Button>
        )}
      </Empty>
    );
  }
  const { min, max, isBox, chunks } = selection.value;
  const size = max.map((high, axis) => high - (min[axis] ?? 0) + 1);
  const summary = chunks === null ? size.map(grouped).join(" × ") : counted(chunks, "whole chunk");
  return (
    <Section title="Selection">
      <p class="row">
        <strong class="grow">{summary}</strong>
        {isBox && (
          <span class="muted">
            {counted(
              size.reduce((a, b) => a * b),
              "block",
            )}
          </span>
        )}
      </p>
      {isBox ? (
        <BoxFields {...selection.value} />
      ) : (
        <Button onClick={() => perform("//desel")}>Deselect</Button>
      )}
    </Section>
  );
}

function Mix(): JSX.Element {
  const isMixed = mix.value.length > 1;
  const add = (): void => {
    mix.value = [...mix.value, { block: "", weight: 1 }];
  };
  return (
    <>
      {mix.value.map((part, index) => {
        const change = (changed: Partial<typeof part>): void => {
          mix.value = mix.value.with(index, { ...part, ...changed });
        };
        const remove = (): void => {
          mix.value = mix.value.toSpliced(index, 1);
        };
        return (
          <div key={String(index)} class="row bottom">
            <BlockField
              label={index === 0 ? "Block" : `Block ${index + 1}`}
              value={part.block}
              onChange={(block) => change({ block })}
            />
            {isMixed && (
              <div class="weight">
                <NumberField
                  label="Parts"
                  value={part.weight}
                  onChange={(weight) => change({ weight })}
                />
              </div>
            )}
            {index === 0 ? (
              <IconButton icon={Plus} label="Mix in another block" onClick={add} />
            ) : (
              <IconButton icon={X} label="Take this block out of the mix" onClick={remove} />
            )}
          </div>
        );
      })}
    </>
  );
}

function Edits(): JSX.Element {
  const { reply, isBusy, run } = useAction();
  return (
    <Section title="Fill and replace">
      <fieldset class="stack" disabled={selection.value === undefined || isBusy}>
        <Form onSubmit={() => run(line("//set", pattern()))}>
          <Mix />
          <div class="row fill">
            <Button kind="primary" icon={PaintBucket}>
              Fill
            </Button>
            <Button onClick={() => run(line("//walls", pattern()))}>Walls</Button>
            <Button
              title="Puts a layer on the top blocks"
              onClick={() => run(line("//overlay", pattern()))}
            >
              Cover
            </Button>
          </div>
        </Form>
        <Form
          class="row bottom"
          onSubmit={() => run(line("//replace", replaced.value.trim(), pattern()))}
        >
          <BlockField
            label="Only in place of"
            isMask
            placeholder="all but air"
            {...bound(replaced)}
          />
          <Button icon={Replace}>Replace</Button>
        </Form>
        <div class="row wrap links">
          {["smooth", "hollow", "naturalize", "stack", "setbiome"].map((name) => (
            <Button key={name} kind="quiet" onClick={() => openCommandForm(`//${name}`)}>
              {name === "setbiome" ? "Biome" : titleOf(name)}
            </Button>
          ))}
        </div>
      </fieldset>
      <Outcome of={reply} />
    </Section>
  );
}

function Clipboard(): JSX.Element {
  const { reply, isBusy, run } = useAction();
  const [skipsAir, takesEntities] = [useSignal(true), useSignal(false)];
  const { data } = useQuery<ClipRow>(() => {
    dependOn(sessionRevision);
    return "//clips";
  });
  const size = data?.rows?.find(({ clip }) => clip === "current")?.size;
  const entities = takesEntities.value && "-e";
  const centre = (): string => {
    const { min, max } = selection.value ?? { min: [0, 0, 0], max: [0, 0, 0] };
    const [x, z] = [0, 2].map((axis) => ((min[axis] ?? 0) + (max[axis] ?? 0)) >> 1);
    return `${x},${world.value?.position[1]},${z}`;
  };
  return (
    <Section title="Clipboard" isOpen={size !== undefined}>
      <fieldset class="row fill" disabled={selection.value === undefined || isBusy}>
        <Button icon={Copy} onClick={() => run(line("//at", centre(), "//copy", entities))}>
          Copy
        </Button>
        <Button icon={Scissors} onClick={() => run(line("//at", centre(), "//cut", entities))}>
          Cut
        </Button>
      </fieldset>
      <div class="row fill">
        <Checkbox label="With entities" {...bound(takesEntities)} />
        <Checkbox label="Paste no air" {...bound(skipsAir)} />
      </div>
      {size && (
        <fieldset class="stack" disabled={isBusy}>
          <p class="muted">
            It holds {size.map(grouped).join(" × ")} blocks, and is pasted at your position,{" "}
            {world.value?.position.join(", ")}.
          </p>
          <div class="row fill">
            <Button
              icon={ClipboardPaste}
              onClick={() => run(line("//paste", skipsAir.value && "-a", entities))}
            >
              Paste
            </Button>
            <Button icon={RotateCw} onClick={() => adjustPaste("//rotate 90")}>
              Turn
            </Button>
            <Button onClick={() => chooseTool("place")}>Position</Button>
          </div>
        </fieldset>
      )}
      <Outcome of={reply} />
    </Section>
  );
}

function Contents(): JSX.Element {
  const { reply, isBusy, run } = useAction<BlockCountRow>();
  return (
    <Section title="Blocks in the selection" isOpen={false}>
      <Button disabled={selection.value === undefined || isBusy} onClick={() => run("//distr")}>
        Count them
      </Button>
      <Failure of={reply} />
      <LongList label="Blocks" items={reply?.rows ?? []}>
        {({ block, count }) => (
          <li key={block} class="list-item">
            <Swatch colour={colourOf(block)} />
            <span class="grow truncated">{titleOf(block)}</span>
            <span class="muted">{grouped(count)}</span>
          </li>
        )}
      </LongList>
    </Section>
  );
}

export function BlocksPanel(): JSX.Element {
  return (
    <>
      <Selected />
      <Edits />
      <Clipboard />
      <Contents />
    </>
  );
}
