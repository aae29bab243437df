/** Backing up, comparing, restoring, repairing and exporting. */

import { useSignal } from "@preact/signals";
import { Archive, ArchiveRestore, GitCompare, Stethoscope, Wrench } from "lucide-preact";
import type { JSX } from "preact";
import type { BackupRow, DiffRow, FaultRow } from "../api/replies";
import { flag, line, word } from "../api/words";
import { ago, byteSize, capitalised, counted } from "../format";
import { goTo } from "../navigation";
import { useAction, useQuery } from "../state/commands";
import { difference, overlayName } from "../state/layers";
import { sessionRevision, world, worldSignal } from "../state/program";
import { dependOn } from "../state/resource";
import { selection } from "../state/selection";
import { Button, bound, Checkbox, Form, Section, TextField } from "../ui/controls";
import { Failure, Notice, Outcome } from "../ui/feedback";
import { LongList } from "../ui/LongList";
import { PathField } from "../ui/PathField";
import { inWholeDimension } from "./scope";

/** A name in the backups folder, or a path. */
const backup = worldSignal("");

function Backups(): JSX.Element {
  const { reply, isBusy, run } = useAction();
  const { data } = useQuery<BackupRow>(() => {
    dependOn(sessionRevision);
    return "/snapshot list";
  });
  return (
    <Section title="Backups">
      <Button icon={Archive} disabled={isBusy} onClick={() => run("/backup")}>
        Back up now
      </Button>
      <Outcome of={reply} />
      <div class="backups stack">
        <LongList label="Backups" items={data?.rows ?? []}>
          {({ name, time, bytes }) => (
            <li key={name}>
              <label class="check" title={name}>
                <input
                  type="radio"
                  name="backup"
                  checked={backup.value === name}
                  onChange={() => bound(backup).onChange(name)}
                />
                <span class="grow truncated">{name}</span>
                <span class="muted small">
                  {[ago(new Date(time)), bytes && byteSize(bytes)].filter(Boolean).join(" · ")}
                </span>
              </label>
            </li>
          )}
        </LongList>
      </div>
      <PathField
        label="Backup to use"
        kind="world"
        extension="zip"
        placeholder="A folder or a zip"
        {...bound(backup)}
      />
    </Section>
  );
}

function Restore(): JSX.Element {
  const [comparison, restoring] = [useAction<DiffRow>(), useAction()];
  const [entities, biomes] = [useSignal(false), useSignal(false)];
  const chosen = word(backup.value.trim());
  const compare = async (): Promise<void> => {
    await comparison.run(...inWholeDimension(`//diff ${chosen}`)).then(({ reply }) => {
      difference.value = reply.rows as DiffRow[] | undefined;
      overlayName.value = "difference";
    });
  };
  const restore = (): unknown =>
    restoring.run(line("//restore", chosen, entities.value && "-e", biomes.value && "-b"));
  return (
    <Section title="Compare and restore">
      <fieldset
        class="stack"
        disabled={backup.value.trim() === "" || comparison.isBusy || restoring.isBusy}
      >
        <Button icon={GitCompare} onClick={compare}>
          Show what differs
        </Button>
        {comparison.reply?.ok && (
          <Notice tone="success">{comparison.reply.message.split("\n")[0]}</Notice>
        )}
        <Failure of={comparison.reply} />
        <div class="row fill">
          <Checkbox label="With entities" {...bound(entities)} />
          <Checkbox label="With biomes" {...bound(biomes)} />
        </div>
        <Button
          kind="primary"
          icon={ArchiveRestore}
          disabled={selection.value === undefined}
          onClick={restore}
        >
          Restore the selection
        </Button>
      </fieldset>
      {selection.value === undefined && (
        <p class="muted">To restore, select blocks or chunks first.</p>
      )}
      <Outcome of={restoring.reply} />
    </Section>
  );
}

function Repair(): JSX.Element {
  const [check, repair] = [useAction<FaultRow>(), useAction()];
  const faults = check.reply?.rows;
  const mend = (): unknown => repair.run(line("/repair", flag("--from", backup.value)));
  return (
    <Section title="Check and repair" isOpen={false}>
      <fieldset class="row fill" disabled={check.isBusy || repair.isBusy}>
        <Button icon={Stethoscope} onClick={() => check.run("/check")}>
          Check
        </Button>
        <Button icon={Wrench} onClick={mend}>
          Repair
        </Button>
      </fieldset>
      <p class="muted">
        {backup.value.trim() === ""
          ? "A chunk that cannot be mended is deleted, unless you choose a backup above."
          : "A chunk that cannot be mended is taken from the backup above."}
      </p>
      {faults?.length ? (
        <strong role="status">{counted(faults.length, "finding")}</strong>
      ) : (
        <Outcome of={check.reply} />
      )}
      <LongList label="Findings" items={faults ?? []}>
        {({ message, position, dimension }) => (
          <li key={message}>
            <button
              type="button"
              class="list-item message"
              onClick={() => position && goTo(position, dimension)}
            >
              {capitalised(message)}
            </button>
          </li>
        )}
      </LongList>
      <Outcome of={repair.reply} />
    </Section>
  );
}

function Export(): JSX.Element {
  const { reply, isBusy, run } = useAction();
  const [path, name] = [useSignal(`${world.value?.path}-release.zip`), useSignal("")];
  const [prunes, keepsPlayers] = [useSignal(false), useSignal(false)];
  const start = (): unknown =>
    run(
      line(
        "/export",
        word(path.value.trim()),
        prunes.value && "--prune",
        keepsPlayers.value && "--keep-players",
        flag("--name", name.value),
      ),
    );
  return (
    <Section title="Export a copy to publish" isOpen={false}>
      <Form onSubmit={start}>
        <TextField label="New folder or zip" isCode {...bound(path)} />
        <TextField label="Name in the game" placeholder={world.value?.name} {...bound(name)} />
        <Checkbox label="Leave out untouched void and flat chunks" {...bound(prunes)} />
        <Checkbox label="Keep the players' data" {...bound(keepsPlayers)} />
        <Button disabled={isBusy}>Export</Button>
      </Form>
      <Outcome of={reply} />
    </Section>
  );
}

export function BackupsPanel(): JSX.Element {
  return (
    <>
      <Backups />
      <Restore />
      <Repair />
      <Export />
    </>
  );
}
