import type { JSX } from "preact";
import { Clipboard } from "./Clipboard";
import { Contents } from "./Contents";
import { Edits } from "./Edits";
import { Selected } from "./Selected";

export function BlocksPanel(): JSX.Element {
  return (
    <>
      <Selected />
      <Edits />
      <Clipboard />
      <Contents />
    </>
  );
}
