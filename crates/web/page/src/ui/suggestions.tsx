/** A field whose suggestions are the program's completions. */

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useId } from "preact/hooks";
import { complete } from "../state/language";
import { useResource } from "../state/resource";
import { TextField, type ValueProps } from "./controls";

interface Props extends ValueProps<string> {
  /** The command up to this field's word. */
  before: string;
  placeholder?: string;
}

export function CompletedField({ before, onChange, ...field }: Props): JSX.Element {
  const [id, typed] = [
    useId(),
    useSignal<{ before: string; value: string } | undefined>(undefined),
  ];
  const { data } = useResource((abort) => {
    const start = `${typed.value?.before} `;
    return (
      typed.value &&
      complete(start + typed.value.value, abort).then(({ kept, candidates }) =>
        candidates.map((candidate) => (kept + candidate).slice(start.length)),
      )
    );
  });
  const suggest = (value: string): void => {
    typed.value = { before, value };
  };
  return (
    <>
      <TextField
        {...field}
        isCode
        list={id}
        onFocus={() => suggest(field.value)}
        onChange={(value) => {
          suggest(value);
          onChange(value);
        }}
      />
      <datalist id={id}>
        {data?.map((candidate) => (
          <option key={candidate} value={candidate} />
        ))}
      </datalist>
    </>
  );
}
