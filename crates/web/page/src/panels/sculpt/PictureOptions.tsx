import { useSignal } from "@preact/signals";
import { Image, Mountain } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { line, word } from "../../api/words";
import { useAction } from "../../state/commands";
import { choosePicture, picture } from "../../state/files";
import { prepareHeightmap } from "../../state/land";
import { selection } from "../../state/selection";
import { Button, bound, Checkbox } from "../../ui/controls";
import { FileButton } from "../../ui/FileButton";
import { Outcome } from "../../ui/feedback";
import { SelectionNeeded } from "./SelectionNeeded";

function Chosen({ file }: { file: File }): JSX.Element {
  const url = useMemo(() => URL.createObjectURL(file), [file]);
  useEffect(() => () => URL.revokeObjectURL(url), [url]);
  return <img class="chosen-picture" src={url} alt={file.name} />;
}

export function PictureOptions(): JSX.Element {
  const { reply, isBusy, run } = useAction();
  const dithers = useSignal(true);
  const path = picture.value?.path ?? "";
  return (
    <>
      <p class="muted">
        Drop a PNG on the page. As a heightmap, black is the selection's bottom and white its top.
      </p>
      {picture.value && <Chosen file={picture.value.file} />}
      <FileButton accept="image/png" onChoose={choosePicture}>
        Choose a picture
      </FileButton>
      <SelectionNeeded />
      <fieldset class="stack" disabled={!picture.value || !selection.value || isBusy}>
        <Button
          kind="primary"
          icon={Mountain}
          onClick={async () => run(await prepareHeightmap(path))}
        >
          Shape the ground
        </Button>
        <div class="row fill">
          <Button
            icon={Image}
            onClick={() => run(line("//image", word(path), dithers.value && "--dither"))}
          >
            Build it in blocks
          </Button>
          <Checkbox label="Dither" {...bound(dithers)} />
        </div>
      </fieldset>
      <Outcome of={reply} />
    </>
  );
}
