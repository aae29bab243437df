/** Numbers, sizes, times and names as the page shows them. */

const LOCALE = "en-GB";

export function grouped(count: number): string {
  return count.toLocaleString(LOCALE);
}

/** `1 block`, `4,096 blocks`. */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${grouped(count)} ${count === 1 ? noun : plural}`;
}

export function byteSize(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), 4);
  const unit = ["B", "KiB", "MiB", "GiB", "TiB"][power];
  return `${(bytes / 1024 ** power).toFixed(power === 0 ? 0 : 1)} ${unit}`;
}

const UNITS: [Intl.RelativeTimeFormatUnit, number][] = [
  ["year", 365 * 86_400],
  ["month", 30 * 86_400],
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
];

/** `3 days ago`. */
export function ago(time: Date): string {
  const seconds = (Date.now() - time.getTime()) / 1000;
  const [unit, length] = UNITS.find(([, length]) => seconds >= length) ?? [];
  return unit && length
    ? new Intl.RelativeTimeFormat(LOCALE).format(-Math.floor(seconds / length), unit)
    : "just now";
}

/** An id without the game's own namespace. */
export function shortId(id: string): string {
  return id.replace(/^minecraft:/, "");
}

/** `minecraft:oak_log[axis=y]` as `Oak log`. */
export function titleOf(id: string): string {
  return capitalised(shortId(id).replace(/\[.*/, "").replaceAll("_", " "));
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function dimensionTitle(id: string): string {
  return titleOf(id.replace(/^.*:(the_)?/, ""));
}

export function playerName({ name, uuid }: { name: string; uuid: string }): string {
  return name === uuid ? `Player ${uuid.slice(0, 4)}` : name;
}

export function entityTitle({ id, name }: { id: string; name: string | null }): string {
  return name ?? titleOf(id);
}

/** `12 × 5 × 9`. */
export function measures(size: number[]): string {
  return size.map(grouped).join(" × ");
}

export interface BlockState {
  name: string;
  properties: Record<string, string>;
}

/** Reads `oak_log[axis=y]`. Any other pattern or mask gives nothing. */
export function parseState(text: string): BlockState | undefined {
  const [, name, list = ""] = text.trim().match(/^([\w:]+)(?:\[((?:\w+=\w+,?)*)\])?$/) ?? [];
  const pairs = list
    .split(",")
    .filter((pair) => pair !== "")
    .map((pair) => pair.split("="));
  return name === undefined
    ? undefined
    : { name: shortId(name), properties: Object.fromEntries(pairs) };
}

/** Properties with an empty value are left out. */
export function stateText({ name, properties }: BlockState): string {
  const pairs = Object.entries(properties).filter(([, value]) => value !== "");
  return pairs.length === 0 ? name : `${name}[${pairs.map((pair) => pair.join("=")).join()}]`;
}
