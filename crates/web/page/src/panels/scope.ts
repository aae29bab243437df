/** A selection of the page's own, so that the user's stays as it is. */
const NAME = "everywhere";

/** The commands that run `command` on the whole dimension, whatever is selected. */
export function inWholeDimension(command: string): [string, string] {
  return [`//sel world --sel ${NAME}`, `${command} --sel ${NAME}`];
}
