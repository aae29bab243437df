/** Running commands, which is how the page does everything. */

import { signal, useSignal } from "@preact/signals";
import { describe, post } from "../api/client";
import type { Reply } from "../api/replies";
import type { Answer } from "../api/types";
import { previewsEdits } from "./preferences";
import { filesRevision, previewId, takeState, worldPath } from "./program";
import { dependOn, type Resource, useResource } from "./resource";

/** The reply to the latest command that has no control of its own to show it. */
export const announcement = signal<Reply | undefined>(undefined);

/** An answer, or what stands for one when the program gives none. */
type Outcome = Pick<Answer, "reply" | "isPreview">;

let lastRequest: Promise<unknown> = Promise.resolve();

/** Sends requests one after another, so that commands run in the order of the gestures. */
function send(route: string, body: object): Promise<Outcome> {
  const answer = lastRequest
    .then(() => post<Answer>(route, body))
    .then((answer) => {
      takeState(answer.state);
      return answer;
    })
    .catch((error) => ({ reply: { ok: false, message: describe(error) }, isPreview: false }));
  lastRequest = answer;
  return answer;
}

/** Runs commands up to the first that fails, and gives the last answer. An edit may be previewed. */
export async function submit(
  [command, ...rest]: string[],
  previews = previewsEdits.peek(),
): Promise<Outcome> {
  const answer = await send("submit", { command, previewsEdits: previews });
  return answer.reply.ok && rest.length > 0 ? submit(rest, previews) : answer;
}

function announceAnswer({ reply, isPreview }: Outcome): void {
  announcement.value = isPreview ? undefined : reply;
}

export function announceTrouble(reply: Reply): void {
  announcement.value = reply.ok && reply.warnings === undefined ? undefined : reply;
}

/** Runs a command, and shows its reply over the view. */
export async function announce(command: string, previews?: boolean): Promise<void> {
  announceAnswer(await submit([command], previews));
}

/** Runs a command whose effect shows by itself. Only a failure or a warning is announced. */
export async function perform(command: string): Promise<void> {
  const { reply } = await submit([command]);
  announceTrouble(reply);
}

/** Previews an edit, even if the user has turned previews off. */
export function preview(command: string): Promise<void> {
  return announce(command, true);
}

/** With a preview open, the latest edit is that one. */
export function undo(): Promise<void> {
  return previewId.peek() === undefined ? announce("//undo") : discardPreview();
}

export async function applyPreview(): Promise<void> {
  announceAnswer(await send("apply", { id: previewId.peek() }));
}

export async function discardPreview(): Promise<void> {
  const id = previewId.peek();
  if (id !== undefined) {
    lastRequest = lastRequest.then(() => post("discard", { id })).catch(() => undefined);
    await lastRequest;
  }
}

export async function cancelJob(): Promise<void> {
  // If the program has gone, the page already says so.
  await post("cancel").catch(() => undefined);
}

/** The reply to a command that is run only to learn something. It is not shown in the console. */
export function query<Row>(command: string, abort?: AbortSignal): Promise<Reply<Row>> {
  return post<Reply<Row>>("query", { command }, abort);
}

/** The reply to a query, which is asked again when the world's files have changed. */
export function useQuery<Row>(command: () => string | undefined): Resource<Reply<Row>> {
  return useResource((abort) => {
    dependOn(worldPath, filesRevision);
    const text = command();
    return text === undefined ? undefined : query<Row>(text, abort);
  });
}

export interface Action<Row> {
  /** The latest reply, unless it is that of a preview, which has a bar of its own. */
  reply: Reply<Row> | undefined;
  isBusy: boolean;
  run: (first: string, ...rest: string[]) => Promise<Outcome>;
}

/** Lets a component run commands and show the reply where it was asked for. */
export function useAction<Row = unknown>(): Action<Row> {
  const reply = useSignal<Reply<Row> | undefined>(undefined);
  const isBusy = useSignal(false);
  const run = async (first: string, ...rest: string[]): Promise<Outcome> => {
    reply.value = undefined;
    announcement.value = undefined;
    isBusy.value = true;
    const answer = await submit([first, ...rest]);
    isBusy.value = false;
    reply.value = answer.isPreview ? undefined : (answer.reply as Reply<Row>);
    return answer;
  };
  return { reply: reply.value, isBusy: isBusy.value, run };
}
