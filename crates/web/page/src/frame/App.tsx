/** Chooses among the page's screens. */

import { useSignalEffect } from "@preact/signals";
import { KeyRound, Unplug } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { WorldList } from "../start/WorldList";
import { connection, world, worldPath } from "../state/program";
import { Empty, Spinner } from "../ui/feedback";
import { Editor } from "./Editor";

function Screen({ children }: { children: ComponentChildren }): JSX.Element {
  return (
    <main class="screen">
      <header>
        <img src="icon.svg" alt="" width={44} height={44} />
        <h1>Chunkwright</h1>
        <p class="muted">See your world, change it, and take any change back.</p>
      </header>
      <div class="card">{children}</div>
    </main>
  );
}

export function App(): JSX.Element {
  useSignalEffect(() => {
    document.title = world.value ? `${world.value.name} – Chunkwright` : "Chunkwright";
  });
  if (connection.value === "refused") {
    return (
      <Screen>
        <Empty icon={KeyRound} title="This page needs the editor's address">
          <p>
            Run <code>chunkwright open</code>, and follow the address that it prints. Each run has
            its own.
          </p>
        </Empty>
      </Screen>
    );
  }
  if (worldPath.value !== undefined) {
    return <Editor key={worldPath.value} />;
  }
  return (
    <Screen>
      {connection.value === "connected" && <WorldList />}
      {connection.value === "starting" && (
        <div class="empty">
          <Spinner size={24} />
        </div>
      )}
      {connection.value === "gone" && (
        <Empty icon={Unplug} title="Chunkwright is not running">
          <p>
            Start it again with <code>chunkwright open</code>.
          </p>
        </Empty>
      )}
    </Screen>
  );
}
