/** The lines and labels that everything on the map is drawn with. */

import { COLOURS, translucent } from "./colours";
import type { Rectangle } from "./viewport";

type Context = CanvasRenderingContext2D;

/** A rectangle whose outline shows on any ground. */
export function drawBox(
  context: Context,
  rectangle: Rectangle,
  colour: string,
  opacity: number,
): void {
  context.fillStyle = translucent(colour, opacity);
  context.fillRect(...rectangle);
  Object.assign(context, { strokeStyle: translucent(COLOURS.shade, 0.55), lineWidth: 4 });
  context.strokeRect(...rectangle);
  Object.assign(context, { strokeStyle: colour, lineWidth: 2 });
  context.strokeRect(...rectangle);
}

/** A line through points, which shows on any ground. */
export function drawPath(context: Context, points: [number, number][], colour: string): void {
  context.beginPath();
  for (const point of points) {
    context.lineTo(...point);
  }
  Object.assign(context, {
    strokeStyle: translucent(COLOURS.shade, 0.55),
    lineWidth: 4,
    lineJoin: "round",
  });
  context.stroke();
  Object.assign(context, { strokeStyle: colour, lineWidth: 2 });
  context.stroke();
}

export function drawDot(
  context: Context,
  [x, y]: [number, number],
  colour: string,
  radius: number,
): void {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  Object.assign(context, { fillStyle: colour, strokeStyle: COLOURS.shade, lineWidth: 1.5 });
  context.fill();
  context.stroke();
}

/** Text on a dark plate, centred on a position. */
export function drawLabel(context: Context, [x, y]: [number, number], text: string): void {
  Object.assign(context, { font: "500 11.5px Inter", textAlign: "center", textBaseline: "middle" });
  const width = context.measureText(text).width + 12;
  context.beginPath();
  context.roundRect(x - width / 2, y - 9.5, width, 19, 5);
  context.fillStyle = translucent(COLOURS.shade, 0.82);
  context.fill();
  context.fillStyle = "#ffffff";
  context.fillText(text, x, y + 0.5);
}
