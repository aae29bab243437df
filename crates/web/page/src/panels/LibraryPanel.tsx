/** Clips and schematics, and the ways to add to them. */

import { useSignal } from "@preact/signals";
import { Download, LibraryBig, Save } from "lucide-preact";
import type { JSX } from "preact";
import { get } from "../api/client";
import type { Reply } from "../api/replies";
import type { LibraryEntry } from "../api/types";
import { line, word } from "../api/words";
import { byteSize } from "../format";
import { baseOf } from "../positions";
import { useAction } from "../state/commands";
import { downloadSelection, FORMATS, type Format, SCHEMATIC_TYPES, upload } from "../state/files";
import { filesRevision, sessionRevision } from "../state/program";
import { dependOn, useResource } from "../state/resource";
import { selection } from "../state/selection";
import { dialog } from "../state/workspace";
import { Button, bound, Form, Section, SelectField, TextField } from "../ui/controls";
import { FileButton } from "../ui/FileButton";
import { Empty, Notice, Outcome } from "../ui/feedback";
import { Picture } from "../ui/Picture";

const FORMAT_OPTIONS = Object.entries(FORMATS).map(
  ([format, [label]]) => [format as Format, label] as const,
);

/** With more entries, the library has a search. */
const MAX_UNSEARCHED = 8;

async function openFile(file: File): Promise<void> {
  const name = await upload(file);
  if (name !== undefined) {
    dialog.value = { kind: "overview", title: file.name, entry: { kind: "schematic", name } };
  }
}

function Entry({ entry }: { entry: LibraryEntry }): JSX.Element {
  const { kind, name, version, bytes } = entry;
  const title = kind === "clip" && name === "current" ? "Clipboard" : name;
  const open = (): void => {
    dialog.value = { kind: "overview", title, entry };
  };
  return (
    <button type="button" class="tile" title={title} onClick={open}>
      <Picture key={version} class="thumbnail" route="thumbnail" parameters={{ kind, name }} />
      <span class="truncated">{title}</span>
      <span class="muted small">
        {kind === "clip" ? "Clip" : "Schematic"} · {byteSize(bytes)}
      </span>
    </button>
  );
}

function Library(): JSX.Element {
  const search = useSignal("");
  const { data, error } = useResource((abort) => {
    dependOn(filesRevision, sessionRevision);
    return get<LibraryEntry[]>("library", {}, abort);
  });
  const wanted = search.value.trim().toLowerCase();
  const found = data
    ?.filter(({ name }) => name.toLowerCase().includes(wanted))
    .sort((a, b) => b.saved - a.saved);
  return (
    <Section title="Library">
      <FileButton accept={SCHEMATIC_TYPES} onChoose={openFile}>
        Look at a schematic file
      </FileButton>
      {error && <Notice tone="error">{error}</Notice>}
      {(data?.length ?? 0) > MAX_UNSEARCHED && <TextField label="Search" {...bound(search)} />}
      {data?.length === 0 && (
        <Empty icon={LibraryBig} title="No clips or schematics yet">
          Save a selection, or drop a schematic on the page to paste it.
        </Empty>
      )}
      <div class="library">
        {found?.map((entry) => (
          <Entry key={entry.kind + entry.name} entry={entry} />
        ))}
      </div>
    </Section>
  );
}

function Keep(): JSX.Element {
  const action = useAction();
  const [name, format] = [useSignal(""), useSignal<Format>("sponge.3")];
  const downloaded = useSignal<Reply | undefined>(undefined);
  const save = (): unknown => {
    downloaded.value = undefined;
    const origin = selection.value && baseOf(selection.value).join();
    return action.run(
      line("//at", origin, "//copy -e"),
      `/schematic save ${word(name.value.trim())} ${format.value}`,
    );
  };
  const download = async (): Promise<void> => {
    downloaded.value = await downloadSelection(format.value);
  };
  return (
    <Section title="Save the selection">
      <fieldset class="stack" disabled={selection.value === undefined || action.isBusy}>
        <div class="row bottom">
          <SelectField label="Format" options={FORMAT_OPTIONS} {...bound(format)} />
          <Button icon={Download} onClick={download}>
            Download
          </Button>
        </div>
        <Form class="row bottom" onSubmit={save}>
          <TextField label="Name in the library" {...bound(name)} />
          <Button icon={Save} disabled={name.value.trim() === ""}>
            Copy and save
          </Button>
        </Form>
      </fieldset>
      <Outcome of={downloaded.value ?? action.reply} />
    </Section>
  );
}

export function LibraryPanel(): JSX.Element {
  return (
    <>
      <Keep />
      <Library />
    </>
  );
}
