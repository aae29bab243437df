/** The editor's layout. */

import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { Legend } from "../map/Legend";
import { MapCanvas } from "../map/MapCanvas";
import { Sidebar } from "../panels/Sidebar";
import { SceneCanvas } from "../scene/SceneCanvas";
import { WorldList } from "../start/WorldList";
import { isConsoleOpen } from "../state/preferences";
import { is3d } from "../state/view";
import { closeDialog, dialog } from "../state/workspace";
import { Dialog } from "../ui/Dialog";
import { Activity } from "./Activity";
import { Banners, MapNotice } from "./Banners";
import { Console } from "./Console";
import { DropTarget } from "./DropTarget";
import { GoTo } from "./GoTo";
import { Hints, Keys } from "./Help";
import { listenToKeys } from "./keyboard";
import { Overview } from "./Overview";
import { Palette } from "./Palette";
import { StatusBar } from "./StatusBar";
import { ToolOptions, ToolRail } from "./Tools";
import { TopBar } from "./TopBar";
import { ViewControls, ViewSwitch } from "./ViewControls";

function Dialogs(): JSX.Element | null {
  switch (dialog.value?.kind) {
    case "palette":
      return <Palette command={dialog.value.command} />;
    case "goTo":
      return <GoTo />;
    case "overview":
      return <Overview {...dialog.value} />;
    case "keys":
      return <Keys />;
    case "worlds":
      return (
        <Dialog title="Worlds" onClose={closeDialog}>
          <WorldList />
        </Dialog>
      );
    default:
      return null;
  }
}

function View(): JSX.Element {
  return is3d.value ? (
    <SceneCanvas />
  ) : (
    <>
      <MapCanvas />
      <Legend />
    </>
  );
}

function ConsoleIfOpen(): JSX.Element | null {
  return isConsoleOpen.value ? <Console /> : null;
}

export function Editor(): JSX.Element {
  useEffect(listenToKeys, []);
  return (
    <div class="editor">
      <TopBar />
      <main>
        <Banners />
        <div class="view">
          <View />
          <MapNotice />
          <ToolRail />
          <ToolOptions />
          <ViewSwitch />
          <ViewControls />
          <Hints />
          <Activity />
          <DropTarget />
        </div>
        <ConsoleIfOpen />
      </main>
      <Sidebar />
      <StatusBar />
      <Dialogs />
    </div>
  );
}
