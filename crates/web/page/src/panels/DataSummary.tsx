/** What most people look for in a block or an entity, above the tree of all its data. */

import type { JSX } from "preact";
import type { TagRow } from "../api/replies";
import { parseState, shortId, titleOf } from "../format";
import { blockNamed } from "../state/language";
import { BlockPicture } from "../ui/Picture";

export function BlockSummary({ block }: { block: string }): JSX.Element {
  const properties = Object.entries(parseState(block)?.properties ?? {});
  return (
    <div class="row block-summary">
      <BlockPicture state={block} />
      <div class="lines grow">
        <code>{block.replace(/\[.*/, "")}</code>
        <span class="muted small">{properties.map((pair) => pair.join(": ")).join(" · ")}</span>
      </div>
    </div>
  );
}

/** The text of a string in SNBT. */
function unquoted(snbt: string): string {
  return snbt.slice(1, -1).replace(/\\(["'\\])/g, "$1");
}

/** The items of a container, and the command of a command block. */
export function Holdings({ rows }: { rows: TagRow[] }): JSX.Element {
  const values = new Map(rows.map(({ path, snbt }) => [path, snbt]));
  const items = rows.filter(({ path }) => /^(Items|Inventory)\[\d+\]$/.test(path));
  const command = values.get("Command");
  return (
    <>
      {command !== undefined && <pre class="command-text">{unquoted(command)}</pre>}
      {items.length > 0 && (
        <ul class="list" aria-label="Items">
          {items.map(({ path }) => {
            const id = shortId(unquoted(values.get(`${path}.id`) ?? ""));
            // Before 1.20.5 it was `Count`.
            const count = values.get(`${path}.count`) ?? values.get(`${path}.Count`) ?? "1";
            return (
              <li key={path} class="list-item">
                {blockNamed(id) ? <BlockPicture state={id} /> : <span class="block-picture" />}
                <span class="grow truncated">{titleOf(id)}</span>
                <span class="muted">{Number.parseInt(count, 10)}</span>
              </li>
            );
          })}
        </ul>
      )}
    </>
  );
}
