/** The world's settings, its players and its game rules. */

import { useSignal } from "@preact/signals";
import { Braces, MapPin, Trash2 } from "lucide-preact";
import type { JSX } from "preact";
import type { RuleRow } from "../api/replies";
import { word } from "../api/words";
import { capitalised, dimensionTitle, playerName, shortId } from "../format";
import { goTo } from "../navigation";
import { preview, useAction, useQuery } from "../state/commands";
import { players } from "../state/layers";
import { dimensionId, world } from "../state/program";
import { inspect } from "../state/workspace";
import {
  Button,
  bound,
  Checkbox,
  Form,
  IconButton,
  NumberField,
  Section,
  SelectField,
  TextField,
} from "../ui/controls";
import { Failure, Outcome } from "../ui/feedback";
import { LongList } from "../ui/LongList";

const DIFFICULTIES = ["peaceful", "easy", "normal", "hard"];
const GAME_MODES = ["survival", "creative", "adventure", "spectator"];

interface ChoiceProps {
  label: string;
  command: string;
  choices: string[];
  run: (command: string) => unknown;
}

function Choice({ label, command, choices, run }: ChoiceProps): JSX.Element {
  const { data } = useQuery(() => command);
  return (
    <SelectField
      label={label}
      value={String(data?.value)}
      options={choices.map((choice) => [choice, capitalised(choice)])}
      onChange={(choice) => run(`${command} ${choice}`)}
    />
  );
}

function Settings(): JSX.Element {
  const { reply, run } = useAction();
  const { data } = useQuery(() => "/worldname");
  const typed = useSignal<string | undefined>(undefined);
  const [stored, position] = [String(data?.value ?? ""), world.value?.position];
  const rename = (): void => {
    void run(`/worldname ${typed.value}`);
    typed.value = undefined;
  };
  return (
    <Section title="Settings">
      <Failure of={data} />
      <fieldset class="stack" disabled={!data?.ok}>
        <Form class="row bottom" onSubmit={rename}>
          <TextField label="Name" value={typed.value ?? stored} onChange={bound(typed).onChange} />
          <Button disabled={!typed.value?.trim() || typed.value === stored}>Rename</Button>
        </Form>
        <div class="row">
          <Choice label="Difficulty" command="/difficulty" choices={DIFFICULTIES} run={run} />
          <Choice label="Game mode" command="/defaultgamemode" choices={GAME_MODES} run={run} />
        </div>
        <Button
          icon={MapPin}
          title="Your position is set with the last tool on the left"
          onClick={() => run(`/setworldspawn ${position?.join(" ")}`)}
        >
          Set the spawn to {position?.join(", ")}
        </Button>
        <Button icon={Braces} onClick={() => inspect({ title: "level.dat", words: "level" })}>
          Show all of level.dat
        </Button>
      </fieldset>
      <Outcome of={reply} />
    </Section>
  );
}

function Players(): JSX.Element {
  const { reply, run } = useAction();
  const here = `${world.value?.position.join(" ")} --dimension ${dimensionId.value}`;
  return (
    <Section title="Players">
      {players.value.length === 0 && <p class="muted">No player has been saved in this world.</p>}
      <LongList label="Players" items={players.value}>
        {({ name, uuid, dimension, position }) => {
          const title = playerName({ name, uuid });
          return (
            <li key={uuid} class="entry">
              <button
                type="button"
                class="list-item lines"
                onClick={() => position && goTo(position, dimension)}
              >
                <span class="truncated">{title}</span>
                <span class="muted small truncated">
                  {position?.join(", ")} · {dimensionTitle(dimension ?? "")}
                </span>
              </button>
              <IconButton
                icon={MapPin}
                label={`Move ${title} to your position`}
                onClick={() => run(`/players move ${uuid} ${here}`)}
              />
              <IconButton
                icon={Braces}
                label={`Show the data of ${title}`}
                onClick={() => inspect({ title, words: `entity ${uuid}` })}
              />
              <IconButton
                icon={Trash2}
                label={`Remove ${title}`}
                onClick={() => preview(`/players remove ${uuid}`)}
              />
            </li>
          );
        }}
      </LongList>
      <Outcome of={reply} />
    </Section>
  );
}

function Rules(): JSX.Element {
  const { reply, run } = useAction();
  const { data } = useQuery<RuleRow>(() => "/gamerule");
  const search = useSignal("");
  const plain = (text: string): string => text.toLowerCase().replace(/[\s_]/g, "");
  const rules = data?.rows?.filter(({ name }) => plain(name).includes(plain(search.value))) ?? [];
  const control = ({ name, value }: RuleRow): JSX.Element => {
    const field = {
      label: shortId(name),
      onChange: (next: unknown) => run(`/gamerule ${word(name)} ${next}`),
    };
    if (typeof value === "string") {
      return <p class="muted">{`${field.label}: ${value}`}</p>;
    }
    return typeof value === "boolean" ? (
      <Checkbox value={value} {...field} />
    ) : (
      <NumberField value={value} {...field} />
    );
  };
  return (
    <Section title="Game rules">
      <TextField label="Search the rules" {...bound(search)} />
      <Outcome of={reply} />
      <ul class="rules">
        {rules.map((rule) => (
          <li key={rule.name}>{control(rule)}</li>
        ))}
      </ul>
    </Section>
  );
}

export function WorldPanel(): JSX.Element {
  return (
    <>
      <Settings />
      <Players />
      <Rules />
    </>
  );
}
