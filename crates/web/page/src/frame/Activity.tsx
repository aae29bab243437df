/** What is going on: a running command, an open preview, and the latest reply. */

import { useSignal, useSignalEffect } from "@preact/signals";
import { Check, Eye, Focus, X } from "lucide-preact";
import type { JSX } from "preact";
import type { JobState, PreviewState } from "../api/types";
import { capitalised } from "../format";
import { COLOURS } from "../map/colours";
import { changeMarks } from "../map/marks";
import { union } from "../map/viewport";
import { goTo, showArea } from "../navigation";
import { announcement, applyPreview, cancelJob, discardPreview } from "../state/commands";
import { connection, editBlocker, job, world } from "../state/program";
import { is3d } from "../state/view";
import { Button, ICON_SIZE, IconButton } from "../ui/controls";
import { Notice, Outcome, Prose, Swatch, Warnings } from "../ui/feedback";

/** A command that is quicker gets no progress bar, which would only flicker. */
const PROGRESS_DELAY_MS = 250;
const ANNOUNCEMENT_MS = 6000;

function Progress({ title, done, total }: JobState): JSX.Element {
  return (
    <section class="card row job" aria-label="Running command">
      <div class="grow stack">
        <code class="truncated">{title}</code>
        {total > 0 ? <progress max={total} value={done} /> : <progress />}
      </div>
      <Button onClick={cancelJob}>Cancel</Button>
    </section>
  );
}

function PreviewBar({ command, reply, isRenewed }: PreviewState): JSX.Element {
  const marks = changeMarks.value;
  const legend: [string, string][] =
    is3d.value && marks.length > 0
      ? [
          ["Changed", COLOURS.changed],
          ["Removed", COLOURS.deleted],
        ]
      : marks.map(({ kind }) => [capitalised(kind), COLOURS[kind]]);
  const [summary = "", ...details] = reply.message.split("\n");
  const show = (): void =>
    is3d.value && reply.bounds
      ? goTo(reply.bounds)
      : showArea(marks.flatMap(({ cells }) => cells.area() ?? []).reduce(union));
  return (
    <section class="card stack preview" aria-label="Preview">
      <header class="row">
        <Eye size={ICON_SIZE} />
        <strong>Preview</strong>
        <code class="truncated muted grow">{command}</code>
        <span class="muted small badge">Not applied yet</span>
      </header>
      <div class="stack preview-text">
        <p class="message">
          <Prose text={summary} />
        </p>
        {details.length > 0 && (
          <details class="more">
            <summary>Details</summary>
            <p class="message muted">{details.join("\n")}</p>
          </details>
        )}
        {isRenewed && (
          <Notice tone="warning">
            The world has changed, or another command has run, so nothing was applied. This is the
            new preview.
          </Notice>
        )}
        <Warnings of={reply} />
        {editBlocker.value && <Notice tone="warning">{editBlocker.value}</Notice>}
      </div>
      <footer class="row">
        {marks.length > 0 && <IconButton icon={Focus} label="Show the changes" onClick={show} />}
        {legend.map(([name, colour]) => (
          <span key={name} class="row muted">
            <Swatch colour={colour} />
            {name}
          </span>
        ))}
        <span class="grow" />
        <Button title="Esc" disabled={job.value !== undefined} onClick={discardPreview}>
          Discard
        </Button>
        <Button
          kind="primary"
          icon={Check}
          title="Enter"
          disabled={editBlocker.value !== undefined || job.value !== undefined}
          onClick={applyPreview}
        >
          Apply
        </Button>
      </footer>
    </section>
  );
}

function dismiss(): void {
  announcement.value = undefined;
}

export function Activity(): JSX.Element {
  const [isRunning, isSlow] = [useSignal(false), useSignal(false)];
  useSignalEffect(() => {
    isRunning.value = job.value !== undefined && connection.value === "connected";
  });
  useSignalEffect(() => {
    isSlow.value = false;
    const reveal = (): void => {
      isSlow.value = true;
    };
    const timer = isRunning.value ? setTimeout(reveal, PROGRESS_DELAY_MS) : undefined;
    return () => clearTimeout(timer);
  });
  useSignalEffect(() => {
    const isRoutine = announcement.value?.ok && announcement.value.warnings === undefined;
    const timer = isRoutine ? setTimeout(dismiss, ANNOUNCEMENT_MS) : undefined;
    return () => clearTimeout(timer);
  });
  return (
    <div class="activity stack">
      {announcement.value && (
        <section class="card announcement" aria-label="Reply">
          <div class="stack">
            <Outcome of={announcement.value} />
          </div>
          <IconButton icon={X} size={14} label="Dismiss" onClick={dismiss} />
        </section>
      )}
      {isSlow.value && job.value && <Progress {...job.value} />}
      {world.value?.preview && <PreviewBar {...world.value.preview} />}
    </div>
  );
}
