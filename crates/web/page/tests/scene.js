// What a user does in the 3D view. It projects by itself, from the camera in the page's address.

import { eventually } from "./tab.js";

const HALF_FIELD_OF_VIEW = (25 * Math.PI) / 180;

/** The middle of a block's top face. */
export const topOf = ([x, y, z]) => [x + 0.5, y + 1, z + 0.5];

export class Scene {
  constructor(tab) {
    this.tab = tab;
    this.mouse = tab.page.mouse;
    this.canvas = tab.page.getByLabel("3D view", { exact: true }).and(tab.page.locator("canvas"));
    this.status = tab.page.locator(".status-bar");
  }

  camera() {
    const view = new URLSearchParams(new URL(this.tab.page.url()).hash.slice(1)).get("view");
    const [x, y, z, distance, yaw, pitch] = view?.split(",").map(Number) ?? [];
    return { focus: [x, y, z], distance, yaw, pitch };
  }

  look(focus, distance, yaw, pitch) {
    return this.tab.look(focus[0], focus[2], 8, `&view=${[...focus, distance, yaw, pitch]}`);
  }

  /** Runs `action`, and waits until the address has the camera that it leaves. */
  async moves(action) {
    const before = this.tab.page.url();
    await action();
    let last;
    const read = async () => {
      last = this.tab.page.url();
      await this.tab.page.waitForTimeout(500);
      await this.tab.drawn();
      return this.tab.page.url();
    };
    await eventually(read, (url) => url !== before && url === last);
  }

  async pixelOf(point) {
    const [box, { focus, distance, yaw, pitch }] = [await this.canvas.boundingBox(), this.camera()];
    const [east, up, south] = point.map((value, axis) => value - focus[axis]);
    const rotate = (a, b, degrees) => {
      const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
      return [a * cos + b * sin, b * cos - a * sin];
    };
    const [right, back] = rotate(east, south, yaw);
    const [nearer, higher] = rotate(back, up, pitch);
    const scale = box.height / 2 / Math.tan(HALF_FIELD_OF_VIEW) / (distance - nearer);
    return [box.x + box.width / 2 + right * scale, box.y + box.height / 2 - higher * scale];
  }

  async hover(point, steps = 1) {
    await this.mouse.move(...(await this.pixelOf(point)), { steps });
  }

  async click(point, options) {
    await this.mouse.click(...(await this.pixelOf(point)), options);
  }

  async drag(from, to, options) {
    await this.hover(from);
    await this.mouse.down(options);
    await this.hover(to, 3);
    await this.mouse.up(options);
  }

  /** Waits until the colour on the screen at a point passes `test`. */
  shows(point, test) {
    const read = async () => {
      const [x, y] = await this.pixelOf(point);
      const png = await this.tab.page.screenshot({ clip: { x, y, width: 1, height: 1 } });
      return this.tab.page.evaluate(
        async (bytes) => {
          const context = new OffscreenCanvas(1, 1).getContext("2d");
          context.drawImage(await createImageBitmap(new Blob([new Uint8Array(bytes)])), 0, 0);
          return [...context.getImageData(0, 0, 1, 1).data];
        },
        [...png],
      );
    };
    return eventually(read, test);
  }
}
