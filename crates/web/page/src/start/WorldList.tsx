/** The worlds of this machine's launchers, and a path to any other. */

import { useSignal } from "@preact/signals";
import { Globe, SearchX } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { describe, get, getResponse, post } from "../api/client";
import type { Attempt } from "../api/replies";
import type { WorldList as Listed, WorldEntry } from "../api/types";
import { ago, capitalised } from "../format";
import { program } from "../state/program";
import { useResource } from "../state/resource";
import { closeDialog } from "../state/workspace";
import { Button, bound, Form, Segments, SelectField, TextField } from "../ui/controls";
import { Empty, Notice, Spinner } from "../ui/feedback";
import { PathField } from "../ui/PathField";

const TERRAINS = [
  ["hills", "Hills and rivers"],
  ["flat", "Flat"],
  ["void", "Void"],
] as const;

type Send = (route: "open" | "create", body: object) => void;

/** The folder's name, where that is needed to tell the world from others. */
function folderOf({ path, name }: WorldEntry): string | undefined {
  const folder = path.split(/[/\\]/).at(-1);
  return folder === name ? undefined : folder;
}

function WorldIcon({ world }: { world: WorldEntry }): JSX.Element {
  const { data: url } = useResource((abort) =>
    world.hasIcon
      ? getResponse("icon", { path: world.path }, abort)
          .then((response) => response.blob())
          .then((blob) => URL.createObjectURL(blob))
      : undefined,
  );
  useEffect(() => () => URL.revokeObjectURL(url ?? ""), [url]);
  return (
    <span class="world-icon">
      {url ? <img src={url} alt="" /> : <Globe size={22} strokeWidth={1.5} />}
    </span>
  );
}

function OpenWorld({ worlds, send }: { worlds: WorldEntry[]; send: Send }): JSX.Element {
  const path = useSignal("");
  return (
    <>
      <div class="list world-list">
        {worlds.map((world) => (
          <button
            key={world.path}
            type="button"
            class="list-item"
            title={world.path}
            onClick={() => send("open", { path: world.path })}
          >
            <WorldIcon world={world} />
            <span class="grow lines">
              <strong class="truncated">{world.name}</strong>
              <span class="muted">
                {[world.version, world.launcher, folderOf(world)].filter(Boolean).join(" · ")}
              </span>
            </span>
            <span class="muted">{ago(new Date(world.saved * 1000))}</span>
          </button>
        ))}
        {worlds.length === 0 && (
          <Empty icon={SearchX} title="No launcher on this machine has a world">
            Choose a world's folder below, or make a new world.
          </Empty>
        )}
      </div>
      <Form class="row bottom" onSubmit={() => send("open", { path: path.value })}>
        <PathField label="A world or a server in another folder" kind="world" {...bound(path)} />
        <Button disabled={path.value.trim() === ""}>Open</Button>
      </Form>
    </>
  );
}

function NewWorld({ saves, send }: { saves: string; send: Send }): JSX.Element {
  const [name, folder] = [useSignal("New World"), useSignal(saves)];
  const terrain = useSignal<(typeof TERRAINS)[number][0]>("hills");
  const create = (): void =>
    send("create", { name: name.value, folder: folder.value, terrain: terrain.value });
  return (
    <Form onSubmit={create}>
      <div class="row">
        <TextField label="Name" {...bound(name)} />
        <SelectField label="Terrain" options={TERRAINS} {...bound(terrain)} />
      </div>
      <div class="row bottom">
        <PathField label="In the folder" kind="folder" {...bound(folder)} />
        <Button kind="primary">Make the world</Button>
      </div>
    </Form>
  );
}

export function WorldList(): JSX.Element {
  const { data, error } = useResource((abort) => get<Listed>("worlds", {}, abort));
  const [tab, isBusy] = [useSignal<"open" | "new">("open"), useSignal(false)];
  const problem = useSignal<string | undefined>(undefined);
  const send: Send = async (route, body) => {
    [isBusy.value, problem.value] = [true, undefined];
    const result = await post<Attempt<null>>(route, body).catch((cause) => ({
      Err: describe(cause),
    }));
    isBusy.value = false;
    if ("Err" in result) {
      problem.value = capitalised(result.Err);
    } else {
      closeDialog();
    }
  };
  const tabs = [
    ["open", "Open a world"],
    ["new", "New world"],
  ] as const;
  return (
    <fieldset class="stack world-chooser" disabled={isBusy.value}>
      {!program.value?.isReadOnly && (
        <Segments label="Open or make" options={tabs} {...bound(tab)} />
      )}
      {data && tab.value === "open" && <OpenWorld worlds={data.worlds} send={send} />}
      {data && tab.value === "new" && <NewWorld saves={data.saves} send={send} />}
      {(isBusy.value || !(data || error)) && (
        <p class="row muted">
          <Spinner /> {isBusy.value ? "Opening the world…" : "Looking for worlds…"}
        </p>
      )}
      {(problem.value ?? error) && <Notice tone="error">{problem.value ?? error}</Notice>}
    </fieldset>
  );
}
