/** The blocks that the selection holds. */

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import type { BlockCountRow } from "../../api/replies";
import type { SelectionState } from "../../api/types";
import { grouped, titleOf } from "../../format";
import { sizeOf } from "../../positions";
import { useQuery } from "../../state/commands";
import { selection } from "../../state/selection";
import { Button, Section } from "../../ui/controls";
import { Failure, Spinner } from "../../ui/feedback";
import { LongList } from "../../ui/LongList";
import { BlockPicture } from "../../ui/Picture";

/** A selection in a larger box is counted only when the user asks. */
const MAX_COUNTED_UNASKED = 4_000_000;

export function Contents(): JSX.Element | null {
  const asked = useSignal<SelectionState | undefined>(undefined);
  const isCounted = (shown: SelectionState): boolean =>
    shown === asked.value || sizeOf(shown).reduce((a, b) => a * b) <= MAX_COUNTED_UNASKED;
  const { data, isLoading } = useQuery<BlockCountRow>(() =>
    selection.value && isCounted(selection.value) ? "//distr" : undefined,
  );
  const count = (): void => {
    asked.value = selection.value;
  };
  return selection.value ? (
    <Section title="Blocks in the selection" isOpen>
      {!isCounted(selection.value) && <Button onClick={count}>Count them</Button>}
      {isLoading && !data && <Spinner />}
      <Failure of={data} />
      <LongList label="Blocks" items={data?.rows ?? []}>
        {({ block, count }) => (
          <li key={block} class="list-item">
            <BlockPicture state={block} />
            <span class="grow truncated">{titleOf(block)}</span>
            <span class="muted">{grouped(count)}</span>
          </li>
        )}
      </LongList>
    </Section>
  ) : null;
}
