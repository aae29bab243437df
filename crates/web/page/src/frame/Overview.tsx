/** A clip or a schematic in 3D, before it is pasted. */

import { ClipboardPaste } from "lucide-preact";
import type { JSX } from "preact";
import { getResponse } from "../api/client";
import type { LibraryEntry } from "../api/types";
import { capitalised, counted, measures } from "../format";
import { sizeOf } from "../positions";
import { ModelCanvas } from "../scene/ModelCanvas";
import { readModel } from "../scene/meshes";
import { startPasting } from "../state/clipboard";
import { fetchAtlas, isPlain } from "../state/look";
import { useResource } from "../state/resource";
import { closeDialog } from "../state/workspace";
import { Button } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { Notice, Spinner } from "../ui/feedback";

interface Props {
  title: string;
  entry: Pick<LibraryEntry, "kind" | "name">;
}

export function Overview({ title, entry: { kind, name } }: Props): JSX.Element {
  const { data, error } = useResource((abort) =>
    Promise.all([
      readModel(getResponse("clip-mesh", { kind, name, plain: isPlain.value }, abort)),
      fetchAtlas(abort),
    ]),
  );
  const [model, atlas] = data ?? [];
  const facts = model && [
    measures(sizeOf(model)),
    counted(model.blocks, "block"),
    ...(model.entities.length > 0 ? [counted(model.entities.length, "entity", "entities")] : []),
    ...(model.isSimplified ? ["drawn with less detail"] : []),
  ];
  const paste = (): void => {
    closeDialog();
    void startPasting({ kind, name });
  };
  const footer = (
    <>
      <span class="grow muted">{facts?.join(" · ")}</span>
      <Button kind="primary" icon={ClipboardPaste} disabled={!model} onClick={paste}>
        Paste
      </Button>
    </>
  );
  return (
    <Dialog title={title} footer={footer} onClose={closeDialog}>
      <div class="overview">
        {model && atlas && <ModelCanvas model={model} atlas={atlas} />}
        {error && <Notice tone="error">{capitalised(error)}</Notice>}
        {!data && !error && <Spinner size={24} />}
      </div>
    </Dialog>
  );
}
