/** The material: one block, or a mix of blocks with the way they are arranged. */

import { Plus, X } from "lucide-preact";
import type { JSX } from "preact";
import { arrangement, mix, type Part, patchSize, pattern } from "../state/pattern";
import { BlockField } from "../ui/BlockField";
import { bound, IconButton, NumberField, Segments, Slider } from "../ui/controls";
import { Picture } from "../ui/Picture";

const ARRANGEMENTS = [
  ["random", "Random"],
  ["patches", "Patches"],
  ["gradient", "Gradient"],
] as const;

function PartField({ part, index }: { part: Part; index: number }): JSX.Element {
  const change = (changed: Partial<Part>): void => {
    mix.value = mix.value.with(index, { ...part, ...changed });
  };
  const add = (): void => {
    mix.value = [...mix.value, { block: "", weight: 1 }];
  };
  const remove = (): void => {
    mix.value = mix.value.toSpliced(index, 1);
  };
  return (
    <BlockField
      label={index === 0 ? "Block" : `Block ${index + 1}`}
      value={part.block}
      onChange={(block) => change({ block })}
    >
      {mix.value.length > 1 && (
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
    </BlockField>
  );
}

export function MaterialField(): JSX.Element {
  const isMixed = mix.value.length > 1;
  return (
    <>
      {mix.value.map((part, index) => (
        <PartField key={String(index)} part={part} index={index} />
      ))}
      {isMixed && <Segments label="Arrangement" options={ARRANGEMENTS} {...bound(arrangement)} />}
      {isMixed && arrangement.value === "patches" && (
        <Slider label="Patch size" min={2} max={48} {...bound(patchSize)} />
      )}
      {(isMixed || /^#|,/.test(pattern.value.replace(/\[.*?\]/g, ""))) && (
        <Picture class="pattern-swatch" route="swatch" parameters={{ pattern: pattern.value }} />
      )}
    </>
  );
}
