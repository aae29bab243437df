import "./styles/tokens.css";
import "./styles/controls.css";
import "./styles/frame.css";
import "./styles/view.css";
import "./styles/panels.css";
import "./styles/blocks.css";

import { render } from "preact";
import { logIn } from "./api/client";
import { App } from "./frame/App";
import { followDimension, followMap } from "./navigation";
import { followProgram } from "./state/program";
import { keepAddressCurrent, readAddress } from "./state/view";

async function start(): Promise<void> {
  render(<App />, document.body);
  // If the program has gone, following it finds that out, and the page says so.
  await logIn().catch(() => undefined);
  followDimension(readAddress());
  followMap();
  keepAddressCurrent();
  await followProgram();
}

// The page changes its address without this event, so the user has typed or pasted another.
addEventListener("hashchange", () => location.reload());
void start();
