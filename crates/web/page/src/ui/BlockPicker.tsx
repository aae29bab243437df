/** A dialog with a picture of each block, and a search. */

import { useSignal } from "@preact/signals";
import { Search } from "lucide-preact";
import type { JSX } from "preact";
import { titleOf } from "../format";
import { blocks } from "../state/language";
import { bound, SearchField } from "./controls";
import { Dialog } from "./Dialog";
import { Empty } from "./feedback";
import { BlockPicture } from "./Picture";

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

export function BlockPicker({ onPick, onClose }: PickerProps): JSX.Element {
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
          <button key={name} type="button" class="tile" onClick={() => onPick(name)}>
            <BlockPicture state={name} />
            <span>{titleOf(name)}</span>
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
