/** The tools, in the order of the rail, and the shapes of a selection. */

import {
  Box,
  Brush,
  ClipboardPaste,
  Crosshair,
  Cylinder,
  Globe,
  Grid2x2,
  Hand,
  type LucideIcon,
  Mountain,
  Pentagon,
  ScanSearch,
  SquareDashed,
  WandSparkles,
} from "lucide-preact";
import type { SelectionShape, Tool } from "../state/workspace";

interface ToolEntry {
  id: Tool;
  icon: LucideIcon;
  label: string;
  key?: string;
}

export const TOOLS: ToolEntry[] = [
  { id: "pan", icon: Hand, label: "Move the view", key: "H" },
  { id: "blocks", icon: SquareDashed, label: "Select blocks", key: "M" },
  { id: "sculpt", icon: Mountain, label: "Sculpt", key: "T" },
  { id: "paste", icon: ClipboardPaste, label: "Place the clipboard" },
  { id: "chunks", icon: Grid2x2, label: "Select chunks", key: "C" },
  { id: "brush", icon: Brush, label: "Paint chunks", key: "B" },
  { id: "inspect", icon: ScanSearch, label: "Inspect a block", key: "I" },
  { id: "place", icon: Crosshair, label: "Set your position", key: "P" },
];

export const SHAPES: Record<SelectionShape, { icon: LucideIcon; label: string; hint: string }> = {
  box: { icon: Box, label: "Box", hint: "Click two corners, and then drag the handles" },
  ellipsoid: { icon: Globe, label: "Ellipsoid", hint: "Drag outwards from its centre" },
  cylinder: {
    icon: Cylinder,
    label: "Cylinder",
    hint: "Drag outwards from the middle of its base",
  },
  polygon: { icon: Pentagon, label: "Polygon", hint: "Click its corners, and end on the first" },
  connected: {
    icon: WandSparkles,
    label: "Connected blocks",
    hint: "Click a block to select all like it that it touches",
  },
};
