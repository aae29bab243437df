/** The panels, and the tabs that open them. */

import {
  Archive,
  Box,
  Braces,
  Grid2x2,
  History,
  Layers,
  LibraryBig,
  type LucideIcon,
  Mountain,
  Search,
  Settings2,
  Users,
} from "lucide-preact";
import type { JSX } from "preact";
import { type Panel, panel } from "../state/workspace";
import { BackupsPanel } from "./BackupsPanel";
import { BlocksPanel } from "./blocks/BlocksPanel";
import { ChunksPanel } from "./ChunksPanel";
import { DataPanel } from "./DataPanel";
import { FindPanel } from "./FindPanel";
import { HistoryPanel } from "./HistoryPanel";
import { LayersPanel } from "./LayersPanel";
import { LibraryPanel } from "./LibraryPanel";
import { LogPanel } from "./LogPanel";
import { SculptPanel } from "./sculpt/SculptPanel";
import { WorldPanel } from "./WorldPanel";

const PANELS: [Panel, string, LucideIcon, () => JSX.Element][] = [
  ["blocks", "Blocks", Box, BlocksPanel],
  ["sculpt", "Sculpt", Mountain, SculptPanel],
  ["library", "Library", LibraryBig, LibraryPanel],
  ["chunks", "Chunks", Grid2x2, ChunksPanel],
  ["find", "Find", Search, FindPanel],
  ["layers", "Layers", Layers, LayersPanel],
  ["history", "History", History, HistoryPanel],
  ["log", "Log", Users, LogPanel],
  ["backups", "Backups", Archive, BackupsPanel],
  ["world", "World", Settings2, WorldPanel],
  ["data", "Data", Braces, DataPanel],
];

export function Sidebar(): JSX.Element {
  const [, title, , Open] = PANELS.find(([id]) => id === panel.value) ?? [];
  return (
    <aside class="sidebar">
      {Open && (
        <div key={title} class="panel" role="tabpanel" aria-label={title}>
          <Open />
        </div>
      )}
      <div class="tabs" role="tablist" aria-label="Panels" aria-orientation="vertical">
        {PANELS.map(([id, label, Icon]) => (
          <button
            key={id}
            type="button"
            role="tab"
            aria-selected={id === panel.value}
            onClick={() => {
              panel.value = id === panel.value ? null : id;
            }}
          >
            <Icon size={18} />
            {label}
          </button>
        ))}
      </div>
    </aside>
  );
}
