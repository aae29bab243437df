/** A picture from the program. It needs the token, so the browser cannot fetch it by itself. */

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { getResponse, type Parameters } from "../api/client";
import { isPlain } from "../state/look";

interface Props {
  route: string;
  parameters: Parameters;
  class: string;
}

/** It is fetched when it comes into view. If the program has none, it stays empty. */
export function Picture({ route, parameters, class: name }: Props): JSX.Element {
  const [element, url] = [useRef<HTMLSpanElement>(null), useSignal<string | undefined>(undefined)];
  const show = (blob?: Blob): void => {
    URL.revokeObjectURL(url.peek() ?? "");
    url.value = blob && URL.createObjectURL(blob);
  };
  useEffect(() => {
    const controller = new AbortController();
    const observer = new IntersectionObserver(async (entries) => {
      if (entries.some((entry) => entry.isIntersecting)) {
        observer.disconnect();
        const request = getResponse(route, parameters, controller.signal);
        const blob = await request.then((response) => response.blob()).catch(() => undefined);
        if (!controller.signal.aborted) {
          show(blob);
        }
      }
    });
    if (element.current) {
      observer.observe(element.current);
    }
    return () => {
      observer.disconnect();
      controller.abort();
    };
  }, [route, JSON.stringify(parameters)]);
  useEffect(() => () => show(), []);
  return (
    <span ref={element} class={`picture ${name}`}>
      {url.value && <img src={url.value} alt="" />}
    </span>
  );
}

export function BlockPicture({ state }: { state: string }): JSX.Element {
  return (
    <Picture
      class="block-picture"
      route="block-picture"
      parameters={{ state, plain: isPlain.value }}
    />
  );
}
