// What a user does with one tab of the editor.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

export const isRed = ([red, green, blue]) => red > 1.6 * green && red > 1.6 * blue;
export const isBlue = ([red, green, blue]) => blue > 1.5 * red && blue > 1.3 * green;
export const isGreen = ([red, green, blue]) => green > red && green > blue;

/** Waits until `read` gives a value that passes `test`. */
export async function eventually(read, test) {
  const deadline = Date.now() + 90_000;
  for (let value = await read(); !test(value); value = await read()) {
    assert.ok(Date.now() < deadline, `${JSON.stringify(value)} never passed ${test}`);
    await sleep(50);
  }
}

export class Tab {
  constructor(page) {
    this.page = page;
    this.map = page.getByLabel("Map", { exact: true });
    this.preview = page.getByRole("region", { name: "Preview" });
    this.panel = page.getByRole("tabpanel");
  }

  button(name, within = this.page) {
    return within.getByRole("button", { name, exact: true });
  }

  click(name, within) {
    return this.button(name, within).click();
  }

  field(label) {
    return this.page.getByLabel(label, { exact: true });
  }

  sees(text, within = this.page) {
    return within.getByText(text).first().waitFor();
  }

  async openPanel(name) {
    const tab = this.page.getByRole("tab", { name });
    if ((await tab.getAttribute("aria-selected")) !== "true") {
      await tab.click();
    }
  }

  async pickBlock(field, name) {
    await this.click(`Choose the block for “${field}”`);
    await this.click(name, this.page.getByRole("dialog"));
  }

  /** Drops a file on the page. */
  async drop(name, type, bytes) {
    const dataTransfer = await this.page.evaluateHandle(
      ([name, type, bytes]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(bytes)], name, { type }));
        return transfer;
      },
      [name, type, [...bytes]],
    );
    await this.page.dispatchEvent("body", "drop", { dataTransfer });
  }

  unfold(title) {
    return this.page.locator("summary", { hasText: title }).click();
  }

  drawn() {
    return this.page.locator('canvas[aria-busy="false"]').waitFor();
  }

  /** The view that the address holds. */
  view() {
    const fields = new URLSearchParams(new URL(this.page.url()).hash.slice(1));
    return Object.fromEntries(["x", "z", "zoom"].map((name) => [name, Number(fields.get(name))]));
  }

  /** Goes to a view by its address, and puts the hints away. */
  async look(x, z, zoom, more = "") {
    await this.page.waitForURL(/zoom=/);
    if (await this.button("Got it").isVisible()) {
      await this.click("Got it");
    }
    const loaded = this.page.waitForEvent("load");
    await this.page.evaluate((hash) => {
      location.hash = hash;
    }, `dimension=minecraft:overworld&x=${x}&z=${z}&zoom=${zoom}${more}`);
    await loaded;
    await this.drawn();
  }

  /** Where the middle of a block is on the screen. */
  async pointAt([x, z]) {
    const [box, view] = [await this.map.boundingBox(), this.view()];
    return [
      box.x + box.width / 2 + (x + 0.5 - view.x) * view.zoom,
      box.y + box.height / 2 + (z + 0.5 - view.z) * view.zoom,
    ];
  }

  async hover(block) {
    await this.page.mouse.move(...(await this.pointAt(block)), { steps: 3 });
  }

  async clickAt(block) {
    await this.page.mouse.click(...(await this.pointAt(block)));
  }

  async drag(from, to) {
    await this.hover(from);
    await this.page.mouse.down();
    await this.hover(to);
    await this.page.mouse.up();
  }

  /** Waits until the map's colour at a block passes `test`. */
  shows(block, test) {
    const read = async () =>
      this.map.evaluate(
        (canvas, [x, y]) => {
          const { left, top } = canvas.getBoundingClientRect();
          const context = new OffscreenCanvas(1, 1).getContext("2d");
          context.drawImage(canvas, Math.round(left - x), Math.round(top - y));
          return [...context.getImageData(0, 0, 1, 1).data];
        },
        await this.pointAt(block),
      );
    return eventually(read, test);
  }

  /** Types a command into the console. */
  async type(command) {
    if (!(await this.field("Command").isVisible())) {
      await this.click("Console");
    }
    await this.field("Command").fill(command);
    await this.page.keyboard.press("Enter");
  }

  async apply() {
    await this.click("Apply");
    await this.preview.waitFor({ state: "detached" });
  }
}
