import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { grouped } from "../format";
import { Button } from "./controls";

const PAGE = 100;

interface Props<T> {
  label: string;
  items: readonly T[];
  children: (item: T, index: number) => JSX.Element;
}

/** A list that shows a hundred more items each time that it is asked to. */
export function LongList<T>({ label, items, children }: Props<T>): JSX.Element {
  const shown = useSignal(PAGE);
  const showMore = (): void => {
    shown.value += PAGE;
  };
  return (
    <>
      <ul class="list" aria-label={label}>
        {items.slice(0, shown.value).map(children)}
      </ul>
      {items.length > shown.value && (
        <Button onClick={showMore}>Show more ({grouped(items.length - shown.value)} left)</Button>
      )}
    </>
  );
}
