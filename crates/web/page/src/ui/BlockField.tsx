/** Choosing a block: by typing, or from a list with search. */

import { useSignal } from "@preact/signals";
import { Search } from "lucide-preact";
import type { JSX } from "preact";
import { titleOf } from "../format";
import { blocks, colourOf } from "../state/language";
import { bound, SearchField, type ValueProps } from "./controls";
import { Dialog } from "./Dialog";
import { Empty, Swatch } from "./feedback";
import { CompletedField } from "./suggestions";

/** Shown first, so that the usual choices need no search. */
const COMMON = [
  ...["air", "stone", "dirt", "grass_block", "sand", "gravel", "water", "lava", "cobblestone"],
  ...["stone_bricks", "bricks", "deepslate", "andesite", "oak_planks", "oak_log", "oak_leaves"],
  ...["spruce_planks", "glass", "sandstone", "snow_block", "white_concrete", "white_wool"],
];

function rank(name: string, search: string): number {
  const place = COMMON.indexOf(name);
  return name === search ? -1 : place < 0 ? COMMON.length + (search ? name.length : 0) : place;
}

interface PickerProps {
  onPick: (block: string) => void;
  onClose: () => void;
}

function BlockPicker({ onPick, onClose }: PickerProps): JSX.Element {
  const search = useSignal("");
  const words = search.value
    .trim()
    .toLowerCase()
    .split(/[\s_]+/);
  const found = blocks.value
    .map((block) => block.name)
    .filter((name) => words.every((word) => name.includes(word)))
    .sort((a, b) => rank(a, words.join("_")) - rank(b, words.join("_")) || a.localeCompare(b));
  const header = (
    <SearchField
      label="Search blocks"
      placeholder="Search blocks"
      {...bound(search)}
      onKeyDown={(event) => {
        if (event.key === "Enter" && found[0] !== undefined) {
          event.preventDefault();
          onPick(found[0]);
        }
      }}
    />
  );
  return (
    <Dialog title="Choose a block" header={header} onClose={onClose}>
      <div class="block-grid">
        {found.map((name) => (
          <button key={name} type="button" class="list-item" onClick={() => onPick(name)}>
            <Swatch colour={colourOf(name)} />
            <span class="truncated">{titleOf(name)}</span>
          </button>
        ))}
      </div>
      {found.length === 0 && (
        <Empty icon={Search} title="No such block">
          This world's version has no block with that name.
        </Empty>
      )}
    </Dialog>
  );
}

interface Props extends ValueProps<string> {
  /** Whether the text is a mask, and not a pattern. */
  isMask?: boolean;
  placeholder?: string;
}

export function BlockField({ isMask, ...field }: Props): JSX.Element {
  const isPicking = useSignal(false);
  const setPicking = (value: boolean) => (): void => {
    isPicking.value = value;
  };
  return (
    <div class="row bottom grow">
      <button
        type="button"
        class="block-button"
        aria-label={`Choose the block for “${field.label}”`}
        title="Choose a block"
        onClick={setPicking(true)}
      >
        <Swatch colour={colourOf(field.value.trim())} />
      </button>
      <CompletedField before={isMask ? "//count" : "//set"} {...field} />
      {isPicking.value && (
        <BlockPicker
          onClose={setPicking(false)}
          onPick={(block) => {
            isPicking.value = false;
            field.onChange(block);
          }}
        />
      )}
    </div>
  );
}
