/** The tools, in the order of the rail. */

import {
  Brush,
  Crosshair,
  Grid2x2,
  Hand,
  type LucideIcon,
  ScanSearch,
  SquareDashed,
} from "lucide-preact";
import type { Tool } from "../state/workspace";

interface ToolEntry {
  id: Tool;
  icon: LucideIcon;
  label: string;
  key: string;
  hint?: string;
}

export const TOOLS: ToolEntry[] = [
  { id: "pan", icon: Hand, label: "Move the map", key: "H" },
  {
    id: "blocks",
    icon: SquareDashed,
    label: "Select blocks",
    key: "M",
    hint: "Drag a box, or drag its edges",
  },
  { id: "chunks", icon: Grid2x2, label: "Select chunks", key: "C" },
  { id: "brush", icon: Brush, label: "Paint chunks", key: "B" },
  {
    id: "inspect",
    icon: ScanSearch,
    label: "Inspect a block",
    key: "I",
    hint: "Click a block to see its data",
  },
  {
    id: "place",
    icon: Crosshair,
    label: "Set your position",
    key: "P",
    hint: "Click where pastes and shapes should go",
  },
];
