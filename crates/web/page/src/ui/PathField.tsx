/** Choosing a world, a folder or a file on the program's machine. */

import { useSignal } from "@preact/signals";
import { CornerLeftUp, File, Folder as FolderIcon, FolderOpen, Globe } from "lucide-preact";
import type { JSX } from "preact";
import { get } from "../api/client";
import type { Attempt } from "../api/replies";
import type { Folder } from "../api/types";
import { capitalised } from "../format";
import { world } from "../state/program";
import { useResource } from "../state/resource";
import { Button, bound, Form, ICON_SIZE, IconButton, TextField, type ValueProps } from "./controls";
import { Dialog } from "./Dialog";
import { Empty, Notice } from "./feedback";

const ICONS = { folder: FolderIcon, world: Globe, file: File };

export interface Wanted {
  kind: "world" | "folder" | "file";
  /** Files with this extension can be chosen too. */
  extension?: string;
}

interface BrowserProps extends Wanted {
  title: string;
  onPick: (path: string) => void;
  onClose: () => void;
}

/** The folder that a path lies in. */
export function parentOf(path: string): string {
  return path.replace(/[^/\\]+[/\\]?$/, "");
}

export function FolderBrowser({ title, kind, extension, ...events }: BrowserProps): JSX.Element {
  const path = useSignal(world.value ? parentOf(world.value.path) : "~");
  const typed = useSignal(path.value);
  const { data, error } = useResource((abort) =>
    get<Attempt<Folder>>("folder", { path: path.value, extension }, abort),
  );
  const folder = data && "Ok" in data ? data.Ok : undefined;
  const problem = data && "Err" in data ? data.Err : error;
  const enter = (next: string): void => {
    [path.value, typed.value] = [next, next];
  };
  const footer = kind !== "file" && (
    <>
      <span class="grow truncated muted">{folder?.path}</span>
      <Button
        kind="primary"
        disabled={folder === undefined}
        onClick={() => events.onPick(folder?.path ?? "")}
      >
        Choose this folder
      </Button>
    </>
  );
  return (
    <Dialog title={title} footer={footer} onClose={events.onClose}>
      <Form class="row bottom" onSubmit={() => enter(typed.value)}>
        <IconButton
          icon={CornerLeftUp}
          label="Go to the folder above"
          disabled={!folder?.parent}
          onClick={() => enter(folder?.parent ?? "")}
        />
        <TextField label="Folder" isCode {...bound(typed)} />
      </Form>
      {problem && <Notice tone="error">{capitalised(problem)}</Notice>}
      <div class="list folder-list">
        {folder?.entries.map((entry) => {
          const Icon = ICONS[entry.kind];
          const isWanted = entry.kind === "file" || (entry.kind === "world" && kind === "world");
          return (
            <button
              key={entry.path}
              type="button"
              class={`list-item ${entry.kind}`}
              onClick={() => (isWanted ? events.onPick : enter)(entry.path)}
            >
              <Icon size={ICON_SIZE} />
              <span class="truncated">{entry.name}</span>
            </button>
          );
        })}
        {folder?.entries.length === 0 && (
          <Empty icon={FolderOpen} title="Nothing to choose here">
            Go up, or type another path.
          </Empty>
        )}
      </div>
    </Dialog>
  );
}

type Props = ValueProps<string> & Wanted & { placeholder?: string };

export function PathField({ kind, extension, ...field }: Props): JSX.Element {
  const isBrowsing = useSignal(false);
  const setBrowsing = (value: boolean) => (): void => {
    isBrowsing.value = value;
  };
  return (
    <div class="row bottom grow">
      <TextField isCode {...field} />
      <IconButton
        icon={FolderOpen}
        label={`Browse for “${field.label}”`}
        onClick={setBrowsing(true)}
      />
      {isBrowsing.value && (
        <FolderBrowser
          title={field.label}
          kind={kind}
          extension={extension}
          onClose={setBrowsing(false)}
          onPick={(path) => {
            isBrowsing.value = false;
            field.onChange(path);
          }}
        />
      )}
    </div>
  );
}
