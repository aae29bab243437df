import { FolderOpen } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { useRef } from "preact/hooks";
import { Button } from "./controls";

interface Props {
  accept: string;
  onChoose: (file: File) => void;
  children: ComponentChildren;
}

/** Opens the browser's own dialog for a file on the user's computer. */
export function FileButton({ accept, onChoose, children }: Props): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const choose = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => {
    const file = currentTarget.files?.[0];
    // So that the same file can be chosen again.
    currentTarget.value = "";
    if (file) {
      onChoose(file);
    }
  };
  return (
    <>
      <Button icon={FolderOpen} onClick={() => input.current?.click()}>
        {children}
      </Button>
      <input ref={input} type="file" accept={accept} hidden onChange={choose} />
    </>
  );
}
