/** The page's buttons and fields. */

import { ChevronDown, type LucideIcon, Search } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";

export const ICON_SIZE = 16;

interface ButtonProps {
  kind?: "primary" | "danger" | "quiet";
  icon?: LucideIcon;
  disabled?: boolean;
  title?: string;
  /** Without it, the button submits its form. */
  onClick?: () => void;
  children: ComponentChildren;
}

export function Button({ kind, icon: Icon, children, ...rest }: ButtonProps): JSX.Element {
  return (
    <button type={rest.onClick ? "button" : "submit"} class={`button ${kind ?? ""}`} {...rest}>
      {Icon && <Icon size={ICON_SIZE} />}
      {children}
    </button>
  );
}

interface IconButtonProps {
  icon: LucideIcon;
  label: string;
  shortcut?: string;
  pressed?: boolean;
  disabled?: boolean;
  size?: number;
  onClick: () => void;
}

export function IconButton(props: IconButtonProps): JSX.Element {
  const { icon: Icon, label, shortcut, pressed, size = ICON_SIZE, ...rest } = props;
  const title = shortcut ? `${label} (${shortcut})` : label;
  return (
    <button
      type="button"
      class="icon-button"
      aria-label={label}
      aria-pressed={pressed}
      title={title}
      {...rest}
    >
      <Icon size={size} />
    </button>
  );
}

interface TileProps extends Pick<IconButtonProps, "icon" | "label" | "pressed" | "onClick"> {
  title?: string;
}

/** A button with its label under its icon. */
export function Tile({ icon: Icon, label, pressed, ...rest }: TileProps): JSX.Element {
  return (
    <button type="button" class="tile" aria-pressed={pressed} {...rest}>
      <Icon size={18} />
      {label}
    </button>
  );
}

export interface ValueProps<T> {
  label: string;
  value: T;
  onChange: (value: T) => void;
}

interface TextProps extends ValueProps<string> {
  placeholder?: string;
  isCode?: boolean;
  /** The id of a list of suggestions. */
  list?: string;
  onFocus?: () => void;
}

export function TextField({ label, onChange, isCode, ...rest }: TextProps): JSX.Element {
  return (
    <label class="field">
      <span>{label}</span>
      <input
        type="text"
        class={isCode ? "mono" : undefined}
        spellcheck={false}
        autocomplete="off"
        onInput={(event) => onChange(event.currentTarget.value)}
        {...rest}
      />
    </label>
  );
}

interface SearchProps extends ValueProps<string> {
  placeholder: string;
  onKeyDown: (event: KeyboardEvent) => void;
}

/** The field at the top of a dialog that lists things. */
export function SearchField({ label, onChange, ...rest }: SearchProps): JSX.Element {
  return (
    <label class="search grow">
      <Search size={ICON_SIZE} />
      <input
        aria-label={label}
        onInput={(event) => onChange(event.currentTarget.value)}
        {...rest}
      />
    </label>
  );
}

/** A whole number. It is reported when the user has finished typing it. */
export function NumberField({ label, value, onChange }: ValueProps<number>): JSX.Element {
  const finish = (input: HTMLInputElement): void => {
    if (Number.isFinite(input.valueAsNumber)) {
      onChange(Math.round(input.valueAsNumber));
    } else {
      input.value = String(value);
    }
  };
  // The value is set by hand, so that nothing overwrites what the user is typing.
  return (
    <label class="field">
      <span>{label}</span>
      <input
        type="number"
        ref={(input) => {
          if (input && input !== document.activeElement) {
            input.value = String(value);
          }
        }}
        onChange={(event) => finish(event.currentTarget)}
      />
    </label>
  );
}

export function Slider({
  label,
  onChange,
  ...rest
}: ValueProps<number> & { min: number; max: number }): JSX.Element {
  return (
    <div class="row slider">
      <span class="muted">{label}</span>
      <input
        type="range"
        aria-label={label}
        onInput={(event) => onChange(event.currentTarget.valueAsNumber)}
        {...rest}
      />
      <span>{rest.value}</span>
    </div>
  );
}

/** Values, each with its label. */
export type Options<T> = readonly (readonly [T, string])[];

interface ChoiceProps<T> extends ValueProps<T> {
  options: Options<T>;
}

export function Select<T extends string>(props: ChoiceProps<T>): JSX.Element {
  const { label, value, options, onChange } = props;
  return (
    <select
      aria-label={label}
      value={value}
      onChange={(event) => onChange(event.currentTarget.value as T)}
    >
      {options.map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function SelectField<T extends string>(props: ChoiceProps<T>): JSX.Element {
  return (
    <div class="field">
      <span>{props.label}</span>
      <Select {...props} />
    </div>
  );
}

/** A choice among a few options that are all on show. */
export function Segments<T extends string>(props: ChoiceProps<T>): JSX.Element {
  return (
    <fieldset class="segments" aria-label={props.label}>
      {props.options.map(([option, text]) => (
        <button
          key={option}
          type="button"
          aria-pressed={option === props.value}
          onClick={() => props.onChange(option)}
        >
          {text}
        </button>
      ))}
    </fieldset>
  );
}

export function Checkbox({ label, value, onChange }: ValueProps<boolean>): JSX.Element {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={value}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      {label}
    </label>
  );
}

interface FormProps {
  onSubmit: () => void;
  class?: string;
  children: ComponentChildren;
}

export function Form({ onSubmit, class: name = "stack", children }: FormProps): JSX.Element {
  return (
    <form
      class={name}
      onSubmit={(event) => {
        event.preventDefault();
        event.stopPropagation();
        onSubmit();
      }}
    >
      {children}
    </form>
  );
}

interface SectionProps {
  title: string;
  /** If it is given, the section can be folded, and this says whether it starts unfolded. */
  isOpen?: boolean;
  children: ComponentChildren;
}

/** A part of a panel. */
export function Section({ title, isOpen, children }: SectionProps): JSX.Element {
  return isOpen === undefined ? (
    <section class="section stack" aria-label={title}>
      <h3>{title}</h3>
      {children}
    </section>
  ) : (
    <details class="section" aria-label={title} open={isOpen}>
      <summary>
        <h3>{title}</h3>
        <ChevronDown size={ICON_SIZE} />
      </summary>
      <div class="stack">{children}</div>
    </details>
  );
}

/** Binds a field to a signal. */
export function bound<T>(state: { value: T }): Omit<ValueProps<T>, "label"> {
  return {
    value: state.value,
    onChange: (value) => {
      state.value = value;
    },
  };
}
