import { ClipboardPaste, Copy, Scissors } from "lucide-preact";
import type { JSX } from "preact";
import { counted, measures } from "../../format";
import { sizeOf } from "../../positions";
import { clip, copySelection, takesEntities } from "../../state/clipboard";
import { selection } from "../../state/selection";
import { chooseTool } from "../../state/workspace";
import { Button, bound, Checkbox, Section } from "../../ui/controls";

export function Clipboard(): JSX.Element {
  const hasNoSelection = selection.value === undefined;
  return (
    <Section title="Clipboard">
      <div class="row fill">
        <Button icon={Copy} disabled={hasNoSelection} onClick={() => copySelection("//copy")}>
          Copy
        </Button>
        <Button icon={Scissors} disabled={hasNoSelection} onClick={() => copySelection("//cut")}>
          Cut
        </Button>
        <Button
          icon={ClipboardPaste}
          disabled={clip.value === undefined}
          onClick={() => chooseTool("paste")}
        >
          Paste
        </Button>
      </div>
      <div class="row">
        <Checkbox label="With entities" {...bound(takesEntities)} />
        <span class="grow" />
        {clip.value && (
          <span class="muted" title={counted(clip.value.blocks, "block")}>
            Holds {measures(sizeOf(clip.value))}
          </span>
        )}
      </div>
    </Section>
  );
}
