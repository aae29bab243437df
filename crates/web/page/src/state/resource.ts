/** Values that are fetched from the program, and again whenever what they depend on changes. */

import { effect, type ReadonlySignal, signal, useSignal, useSignalEffect } from "@preact/signals";
import { describe } from "../api/client";

export interface Resource<T> {
  /** The latest value. It stays while the next one is fetched. */
  data?: T;
  error?: string;
  isLoading: boolean;
}

/** Reads signals, and then starts a request, or gives `undefined` if there is nothing to fetch. */
type Fetcher<T> = (abort: AbortSignal) => Promise<T> | undefined;

function load<T>(target: { value: Resource<T>; peek(): Resource<T> }, fetcher: Fetcher<T>) {
  const controller = new AbortController();
  const settle = (resource: Resource<T>): void => {
    if (!controller.signal.aborted) {
      target.value = resource;
    }
  };
  const pending = fetcher(controller.signal);
  settle(pending ? { data: target.peek().data, isLoading: true } : { isLoading: false });
  pending?.then(
    (data) => settle({ data, isLoading: false }),
    (error) => settle({ error: describe(error), isLoading: false }),
  );
  return () => controller.abort();
}

/** A resource for the life of the page. */
export function resource<T>(fetcher: Fetcher<T>): ReadonlySignal<Resource<T>> {
  const target = signal<Resource<T>>({ isLoading: true });
  effect(() => load(target, fetcher));
  return target;
}

/** A resource for the life of a component. */
export function useResource<T>(fetcher: Fetcher<T>): Resource<T> {
  const target = useSignal<Resource<T>>({ isLoading: true });
  useSignalEffect(() => load(target, fetcher));
  return target.value;
}

/** Waits for a pause in typing or dragging. It throws if the request is no longer wanted. */
export async function pause(milliseconds: number, abort: AbortSignal): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  abort.throwIfAborted();
}

/** Makes the running effect depend on these signals. */
export function dependOn(...signals: ReadonlySignal<unknown>[]): void {
  for (const each of signals) {
    void each.value;
  }
}
