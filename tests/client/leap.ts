// Jumping from block to block with mineflayer's own physics. Only the keys and the view are set.
// All is decided from one physics tick to the next, so a slow machine changes no jump.

import type { Bot } from "mineflayer";
import type { Vec3 } from "vec3";

/** What is left of a horizontal speed after a tick. */
const AIR_DRAG = 0.91;
const GROUND_DRAG = 0.546;
/** A key is pressed while the bot would miss its aim by more than this. */
const TOLERANCE = 0.15;

/** Runs up, jumps and comes to rest on the block `to`, unless the server moves the bot first. */
export function leap(bot: Bot, to: Vec3, done: () => void): void {
  const ticks = steps(bot, to.offset(0.5, 1, 0.5));
  const stop = (): void => {
    bot.off("physicsTick", step).off("forcedMove", stop).clearControlStates();
    bot.physicsEnabled = false;
    done();
  };
  const step = (): void => {
    if (ticks.next().done) stop();
  };
  bot.physicsEnabled = true;
  bot.on("physicsTick", step).on("forcedMove", stop);
}

/** Yields once for each tick. */
function* steps(bot: Bot, aim: Vec3): Generator<void> {
  const body = bot.entity;
  while (!body.onGround) yield;
  const start = body.position.clone();
  bot.setControlState("sprint", true);
  while (body.position.xzDistanceTo(start) < 0.3) yield steer(bot, aim, 0);
  bot.setControlState("jump", true);
  yield;
  bot.setControlState("jump", false);
  while (!body.onGround) {
    const ticks = ticksInAir(body.position.y - aim.y, body.velocity.y);
    yield steer(bot, aim, (1 - AIR_DRAG ** ticks) / (1 - AIR_DRAG));
  }
  bot.setControlState("sprint", false);
  do yield steer(bot, aim, 1 / (1 - GROUND_DRAG));
  while (bot.getControlState("forward") || Math.hypot(body.velocity.x, body.velocity.z) > 0.01);
}

/** Heads for `aim` from where the bot would be after drifting for `drift` times its speed. */
function steer(bot: Bot, aim: Vec3, drift: number): void {
  const { x, z } = aim.minus(bot.entity.position.plus(bot.entity.velocity.scaled(drift)));
  bot.entity.yaw = Math.atan2(-x, -z);
  bot.setControlState("forward", Math.hypot(x, z) > TOLERANCE);
}

function ticksInAir(height: number, speed: number): number {
  return speed < 0 && height <= 0 ? 0 : 1 + ticksInAir(height + speed, (speed - 0.08) * 0.98);
}
