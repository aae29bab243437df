/** Going to a position, a named place or a build. */

import { useSignal } from "@preact/signals";
import { House } from "lucide-preact";
import type { JSX } from "preact";
import type { Bounds } from "../api/replies";
import { capitalised, dimensionTitle } from "../format";
import { COLOURS } from "../map/colours";
import { goTo } from "../navigation";
import { findBuilds } from "../panels/FindPanel";
import { places } from "../state/places";
import { maxY, minY } from "../state/program";
import { closeDialog } from "../state/workspace";
import { Button, bound, Form, TextField } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { Notice, Swatch } from "../ui/feedback";
import { LongList } from "../ui/LongList";

/** Reads a column or a block as people write or paste it: `10, -20`, `10.5 / 64 / -20`, `/tp 10 64 -20`. */
function parsePosition(text: string): Bounds | undefined {
  const numbers =
    text
      .replaceAll("−", "-")
      .match(/-?\d+(\.\d+)?/g)
      ?.map((it) => Math.floor(Number(it))) ?? [];
  const [x, z] = [numbers[0], numbers[2] ?? numbers[1]];
  const y = numbers.length > 2 ? numbers[1] : undefined;
  return x === undefined || z === undefined
    ? undefined
    : { min: [x, y ?? minY.value, z], max: [x, y ?? maxY.value, z] };
}

export function GoTo(): JSX.Element {
  const [text, isRefused] = [useSignal(""), useSignal(false)];
  const go = (...place: Parameters<typeof goTo>): void => {
    closeDialog();
    goTo(...place);
  };
  const submit = (): void => {
    const position = parsePosition(text.value);
    isRefused.value = position === undefined;
    if (position) {
      go(position);
    }
  };
  const listBuilds = (): void => {
    closeDialog();
    void findBuilds();
  };
  const footer = (
    <Button icon={House} onClick={listBuilds}>
      List this dimension's builds
    </Button>
  );
  return (
    <Dialog title="Go to" footer={footer} onClose={closeDialog}>
      <Form class="row bottom" onSubmit={submit}>
        <TextField label="Position" placeholder="x, z or x, y, z" {...bound(text)} />
        <Button kind="primary">Go</Button>
      </Form>
      {isRefused.value && (
        <Notice tone="error">Write two or three numbers, such as 120, -45.</Notice>
      )}
      <LongList label="Places" items={places.value}>
        {({ kind, name, dimension, at }) => (
          <li key={kind + name}>
            <button type="button" class="list-item" onClick={() => go(at, dimension)}>
              <Swatch colour={COLOURS[kind]} />
              <span class="grow truncated">{name}</span>
              <span class="muted">
                {kind !== "spawn" && `${capitalised(kind)} · `}
                {dimensionTitle(dimension)}
              </span>
            </button>
          </li>
        )}
      </LongList>
    </Dialog>
  );
}
