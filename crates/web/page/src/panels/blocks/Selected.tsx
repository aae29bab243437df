/** The selection's size and numbers. */

import { SquareDashed } from "lucide-preact";
import type { JSX } from "preact";
import type { Position } from "../../api/replies";
import { counted, measures } from "../../format";
import { type Axis, centreOf, positionFrom, sizeOf } from "../../positions";
import { perform, useQuery } from "../../state/commands";
import { maxY, minY } from "../../state/program";
import { radiiOf, type Solid, select, selectedSolid, selection } from "../../state/selection";
import { chooseTool, tool } from "../../state/workspace";
import { Button, NumberField, Section } from "../../ui/controls";
import { Empty } from "../../ui/feedback";

const AXES = ["X", "Y", "Z"] as const;

interface RowProps {
  label: string;
  values: Position;
  axes?: Axis[];
  onChange: (values: Position) => void;
}

function Numbers({ label, values, axes = [0, 1, 2], onChange }: RowProps): JSX.Element {
  return (
    <>
      {axes.map((axis) => (
        <NumberField
          key={axis}
          label={`${label} ${AXES[axis]}`}
          value={values[axis]}
          onChange={(next) =>
            onChange(positionFrom((each) => (each === axis ? next : values[each])))
          }
        />
      ))}
    </>
  );
}

function SolidFields(solid: Solid): JSX.Element {
  const { shape, min, max } = solid;
  const ends = (axes?: Axis[]): JSX.Element => (
    <>
      <Numbers
        label="From"
        values={min}
        axes={axes}
        onChange={(min) => select({ ...solid, min })}
      />
      <Numbers label="To" values={max} axes={axes} onChange={(max) => select({ ...solid, max })} />
    </>
  );
  if (shape === "box" || shape === "polygon") {
    return <div class="numbers">{ends(shape === "box" ? undefined : [1])}</div>;
  }
  const round: Axis[] = shape === "ellipsoid" ? [0, 1, 2] : [0, 2];
  const selectRound = (centre: Position, radii: Position): unknown => {
    const corner = (old: Position, sign: number): Position =>
      positionFrom((axis) =>
        round.includes(axis) ? centre[axis] + sign * radii[axis] : old[axis],
      );
    return select({ shape, min: corner(min, -1), max: corner(max, 1) });
  };
  const [centre, radii] = [centreOf(solid), radiiOf(solid)];
  return (
    <div class={shape === "ellipsoid" ? "numbers" : "columns"}>
      <Numbers
        label="Centre"
        values={centre}
        axes={round}
        onChange={(next) => selectRound(next, radii)}
      />
      <Numbers
        label="Radius"
        values={radii}
        axes={round}
        onChange={(next) => selectRound(centre, next)}
      />
      {shape === "cylinder" && ends([1])}
    </div>
  );
}

export function Selected(): JSX.Element {
  const { data } = useQuery(() => (selection.value?.chunks === null ? "//size" : undefined));
  if (selection.value === undefined) {
    return (
      <Empty icon={SquareDashed} title="Nothing is selected">
        Select some blocks to fill, replace or copy them.
        {tool.value !== "blocks" && (
          <Button onClick={() => chooseTool("blocks")}>Take the selection tool</Button>
        )}
      </Empty>
    );
  }
  const [{ chunks }, solid] = [selection.value, selectedSolid.value];
  const fullHeight = (solid: Solid): unknown =>
    select({
      ...solid,
      min: [solid.min[0], minY.value, solid.min[2]],
      max: [solid.max[0], maxY.value, solid.max[2]],
    });
  return (
    <Section title="Selection">
      <p class="row">
        <strong class="grow">
          {chunks === null ? measures(sizeOf(selection.value)) : counted(chunks, "whole chunk")}
        </strong>
        {data?.count !== undefined && <span class="muted">{counted(data.count, "block")}</span>}
      </p>
      {solid && <SolidFields {...solid} />}
      <div class="row fill">
        {solid && solid.shape !== "ellipsoid" && (
          <Button onClick={() => fullHeight(solid)}>Full height</Button>
        )}
        {solid?.shape === "box" && (
          <Button
            title="Shrinks the box to the blocks that are not air"
            onClick={() => perform("//trim")}
          >
            Trim air
          </Button>
        )}
        <Button onClick={() => perform("//desel")}>Deselect</Button>
      </div>
    </Section>
  );
}
