/** Writing commands. */

type Part = string | number | false | undefined;

/** Joins the parts that are given. */
export function line(...parts: Part[]): string {
  return parts.filter((part) => part !== false && part !== undefined && part !== "").join(" ");
}

/** A text as one word. A quote ends a word only before a space, and there are no escapes. */
export function word(text: string): string {
  if (/^[\w./~][\w./:~@+-]*$/.test(text)) {
    return text;
  }
  const quote = /"(\s|$)/.test(text) ? "'" : '"';
  return `${quote}${text}${quote}`;
}

/** A flag with its value, or nothing if there is no value. */
export function flag(name: string, value: string): string {
  return value.trim() === "" ? "" : `${name} ${word(value.trim())}`;
}
