// Drives mineflayer bots for tests/it/server/harness. Each line of standard input is a request,
// and gets one line of standard output: `{"ok": answer}` or `{"error": reason}`.

import { randomUUID } from "node:crypto";
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";
import type { Client, ClientOptions } from "minecraft-protocol";
import mineflayer, { type Bot } from "mineflayer";
import nbt from "prismarine-nbt";
import { Vec3 } from "vec3";
import { leap } from "./leap.ts";

type Point = [number, number, number];

type Request = { bot: number } & (
  | { do: "join"; name: string; port: number; viewDistance: number; sessionServer?: string }
  | { do: "news" }
  | { do: "write"; name: string; params: object }
  | { do: "block"; at: Point }
  | { do: "state" }
  | { do: "move"; to: Point; yaw: number; pitch: number }
  | { do: "leap"; to: Point }
  | { do: "item"; name: string }
  | { do: "entity"; name: string }
  | { do: "leave" }
);

/** A packet; or a line of chat, the spawn or the end, under a name that no packet has. */
type Event = { name: string; params: unknown };

type Parser = { parsePacketBuffer(bytes: Buffer): unknown };

/** These are too large to pass on. Only the position of a chunk is kept. */
const BULKY = new Set(["map_chunk", "update_light", "registry_data", "tags"]);

const bots = new Map<number, { bot: Bot; news: Event[] }>();

function answer(request: Request): unknown {
  if (request.do === "join") return join(request);
  const entry = bots.get(request.bot);
  if (!entry) throw new Error(`there is no bot ${request.bot}`);
  const { bot, news } = entry;
  switch (request.do) {
    case "news":
      return news.splice(0);
    case "write":
      return bot._client.write(request.name, request.params);
    case "block":
      return block(bot, request.at);
    case "state":
      return state(bot);
    case "move":
      return move(bot, request.to, request.yaw, request.pitch);
    case "leap":
      return leap(bot, new Vec3(...request.to), () => news.push({ name: "@leapt", params: null }));
    case "item":
      return bot.registry.itemsByName[request.name]?.id;
    case "entity":
      return bot.registry.entitiesByName[request.name]?.id;
    case "leave":
      return bot.end();
  }
}

function join(request: Request & { do: "join" }): void {
  const { name, port, viewDistance, sessionServer } = request;
  const bot = mineflayer.createBot({
    host: "127.0.0.1",
    port,
    username: name,
    version: "26.1",
    ...(sessionServer ? { sessionServer, auth: logInWithoutAccount } : { auth: "offline" }),
    viewDistance,
    // Its types lack this option.
    ...{ clientSettings: { viewDistance } },
    physicsEnabled: false,
    hideErrors: true,
    logErrors: false,
    checkTimeoutInterval: 600_000,
  });
  const news: Event[] = [];
  const note = (name: string, params: unknown): void => void news.push({ name, params });
  bot._client.on("packet", (params, { name }) => {
    const { x, z, chunkX, chunkZ } = params ?? {};
    note(name, BULKY.has(name) ? { x: x ?? chunkX, z: z ?? chunkZ } : structuredClone(params));
  });
  recordPackets(bot._client);
  bot.on("messagestr", (text) => note("@message", text));
  bot.on("spawn", () => note("@spawn", null));
  bot.on("error", (error) => note("@error", String(error)));
  bot.on("end", (reason) => note("@end", reason));
  bots.set(request.bot, { bot, news });
}

/** Keeps what the server sends for `cargo xtask packets`, which describes the format. */
function recordPackets(client: Client): void {
  const { CHUNKWRIGHT_PACKETS: folder } = process.env;
  if (folder === undefined) return;
  const name = randomUUID();
  // The parser changes some bytes in place, so they are copied before it sees them.
  client.on("state", (state) => {
    const { deserializer } = client as unknown as { deserializer: Parser };
    const parse = deserializer.parsePacketBuffer.bind(deserializer);
    deserializer.parsePacketBuffer = (bytes) => {
      const length = Buffer.alloc(4);
      length.writeUInt32BE(bytes.length);
      appendFileSync(`${folder}/${name}.${state}`, Buffer.concat([length, bytes]));
      return parse(bytes);
    };
  });
}

/** Takes the place of a Microsoft account, so that the client calls only `sessionServer`. */
function logInWithoutAccount(client: Client, options: ClientOptions): void {
  const session = { selectedProfile: { id: "0".repeat(32), name: options.username } };
  Object.assign(client, { username: options.username, session });
  Object.assign(options, { haveCredentials: true, accessToken: options.username });
  options.connect?.(client);
}

/** As `minecraft:name[key=value,...]`, with the keys in order. */
function block(bot: Bot, at: Point): string | undefined {
  const found = bot.blockAt(new Vec3(...at));
  if (!found) return undefined;
  const properties = Object.entries(found.getProperties()).map(([key, value]) => `${key}=${value}`);
  return `minecraft:${found.name}${properties.length > 0 ? `[${properties.sort()}]` : ""}`;
}

function state(bot: Bot): object {
  const players = Object.values(bot.players).map(({ username, uuid, gamemode, entity }) => [
    username,
    { uuid, gamemode, position: entity?.position.toArray() },
  ]);
  return {
    position: bot.entity.position.toArray(),
    mode: bot.game.gameMode,
    players: Object.fromEntries(players),
    held: bot.quickBarSlot,
    slots: bot.inventory.slots.map((item) => item && { name: item.name, count: item.count }),
  };
}

/** The angles are the game's degrees. */
function move(bot: Bot, [x, y, z]: Point, yaw: number, pitch: number): void {
  bot.entity.position.set(x, y, z);
  void bot.look(Math.PI - (yaw * Math.PI) / 180, (-pitch * Math.PI) / 180, true);
  const flags = { onGround: false, hasHorizontalCollision: false };
  bot._client.write("position_look", { x, y, z, yaw, pitch, flags });
}

/** NBT becomes plain JSON, and long numbers short ones. */
function plain(_key: string, value: unknown): unknown {
  if (typeof value === "bigint") return Number(value);
  if (value instanceof Uint8Array) return [...value];
  const tag = value as nbt.NBT | null | undefined;
  return tag?.type === "compound" ? nbt.simplify(tag) : value;
}

// The packages log to standard output, which is for answers.
console.log = console.error;
for await (const line of createInterface({ input: process.stdin })) {
  let reply: object;
  try {
    reply = { ok: answer(JSON.parse(line)) ?? null };
  } catch (error) {
    reply = { error: String(error) };
  }
  process.stdout.write(`${JSON.stringify(reply, plain)}\n`);
}
process.exit();
