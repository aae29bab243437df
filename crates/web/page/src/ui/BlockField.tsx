/** Choosing a block: by typing, from pictures, or with an eyedropper; and choosing its properties. */

import { useSignal } from "@preact/signals";
import { Pipette, Shapes, SlidersHorizontal } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { parseState, stateText, titleOf } from "../format";
import { blockNamed } from "../state/language";
import { eyedropper } from "../state/workspace";
import { BlockPicker } from "./BlockPicker";
import { ICON_SIZE, IconButton, SelectField, type ValueProps } from "./controls";
import { BlockPicture } from "./Picture";
import { CompletedField } from "./suggestions";

interface Props extends ValueProps<string> {
  /** Whether the text is a mask, and not a pattern. */
  isMask?: boolean;
  placeholder?: string;
  /** More controls, at the end of its row. */
  children?: ComponentChildren;
}

export function BlockField({ isMask, children, ...field }: Props): JSX.Element {
  const [isPicking, showsProperties] = [useSignal(false), useSignal(false)];
  const sampler = useSignal<((block: string) => void) | undefined>(undefined);
  const state = parseState(field.value);
  const block = state && blockNamed(state.name);
  const isSampling = eyedropper.value !== undefined && eyedropper.value === sampler.value;
  const sample = (): void => {
    // A mask for one state would miss the same block where it is turned or joined differently.
    sampler.value = (found) => field.onChange(isMask ? (parseState(found)?.name ?? found) : found);
    eyedropper.value = isSampling ? undefined : sampler.value;
  };
  const setPicking = (value: boolean) => (): void => {
    isPicking.value = value;
  };
  return (
    <div class="stack block-field">
      <div class="row bottom">
        <button
          type="button"
          class="block-button"
          aria-label={`Choose the block for “${field.label}”`}
          title="Choose a block"
          onClick={setPicking(true)}
        >
          {block ? <BlockPicture state={field.value.trim()} /> : <Shapes size={ICON_SIZE} />}
        </button>
        <CompletedField before={isMask ? "//count" : "//set"} {...field} />
        {block && block.properties.length > 0 && (
          <IconButton
            icon={SlidersHorizontal}
            label={`Properties for “${field.label}”`}
            pressed={showsProperties.value}
            onClick={() => {
              showsProperties.value = !showsProperties.value;
            }}
          />
        )}
        <IconButton
          icon={Pipette}
          label={`Take “${field.label}” from the world`}
          pressed={isSampling}
          onClick={sample}
        />
        {children}
      </div>
      {state && showsProperties.value && (
        <div class="columns">
          {block?.properties.map(([name, values]) => (
            <SelectField
              key={name}
              label={titleOf(name)}
              value={state.properties[name] ?? ""}
              options={[["", isMask ? "any" : "default"], ...values.map((it) => [it, it] as const)]}
              onChange={(value) =>
                field.onChange(
                  stateText({ ...state, properties: { ...state.properties, [name]: value } }),
                )
              }
            />
          ))}
        </div>
      )}
      {isPicking.value && (
        <BlockPicker
          onClose={setPicking(false)}
          onPick={(name) => {
            isPicking.value = false;
            field.onChange(name);
          }}
        />
      )}
    </div>
  );
}
